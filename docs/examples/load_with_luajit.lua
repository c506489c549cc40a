-- Loads the installed library with LuaJIT's FFI, and keeps the readings above a limit.
local ffi = require("ffi")

ffi.cdef([[
enum { SIMDC_F64 = 0x2A, SIMDC_GT = 0x43 };
typedef struct simdc_mask {
    const void *data;
    uint32_t type, test;
    size_t bit_offset;
    ptrdiff_t stride;
    const void *operand;
    size_t operand_count;
    const struct simdc_mask *also, *otherwise;
    size_t reserved;
} simdc_mask;
int64_t simdc_compact(const void *ctx, void *dst, size_t capacity, const void *src, size_t n,
                      size_t size, const simdc_mask *mask);
const char *simdc_strerror(int64_t error);
]])
local library = ffi.load("libsimdcompact.so.1")

local n = 6
local readings = ffi.new("double[?]", n, 0.5, 7.25, -3, 9, 2, 4.5)
local kept = ffi.new("double[?]", n)
local limit = ffi.new("double[1]", 2)
local above = ffi.new("simdc_mask", {
    data = readings,
    type = library.SIMDC_F64,
    test = library.SIMDC_GT,
    operand = limit,
})

local count = tonumber(library.simdc_compact(nil, kept, n, readings, n, ffi.sizeof("double"), above))
if count < 0 then
    error(ffi.string(library.simdc_strerror(count)))
end
local values = {}
for i = 1, count do
    values[i] = kept[i - 1]
end
print(table.concat(values, " "))
