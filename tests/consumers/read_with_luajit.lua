-- Gives LuaJIT the declarations on standard input, and binds every function among them.
local ffi = require("ffi")

ffi.cdef(io.read("*a"))
local library = ffi.load("libsimdcompact.so.1")
for _, name in ipairs(arg) do
    assert(library[name])
end
local flags = ffi.new("uint8_t[5]", 1, 0, 7, 0, 1)
local mask = ffi.new("simdc_mask", { data = flags, type = library.SIMDC_U8 })
print(tonumber(library.simdc_count(nil, 5, mask)))
