/* For ISAs that have defined vec_zip, and have no instruction to unzip lanes of 1 or 2 bytes. */
#pragma once

INLINE vec unzip_narrow(vec a, vec b, bool odd, size_t size) {
    uint8_t bytes = (uint8_t)size;
    vec in_half = vec_byte_indices() % 8;
    vec evens_first = (in_half / bytes * 2 + vec_byte_indices() / 8 % 2) * bytes + in_half % bytes;
    return vec_zip(vec_lookup(a, evens_first), vec_lookup(b, evens_first), odd, 8, LANE128_BYTES);
}
