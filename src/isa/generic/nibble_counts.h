/* For ISAs that count bits by table, and have defined vec_lookup. */
#pragma once

INLINE vec vec_count_byte_bits(vec bytes) {
    vec table = vec_load_table(simdc_tables.bit_counts);
    return vec_lookup(table, bytes & 15) + vec_lookup(table, (vec)((vec_u16)bytes >> 4) & 15);
}
