#include "foreign.h"

#include <assert.h>
#include <dlfcn.h>
#include <ffi.h>
#include <stdlib.h>
#include <string.h>

static constexpr size_t MAX_TYPES = 16;
static constexpr size_t MAX_FUNCTIONS = 256;

static void *library;
static bool called[MAX_FUNCTIONS];
const char *volatile running_export;

static ffi_type *get_ffi_type(char type_code) {
    switch (type_code) {
    case 'p': return &ffi_type_pointer;
    case 'z': return sizeof(size_t) == 8 ? &ffi_type_uint64 : &ffi_type_uint32;
    case 'd': return sizeof(ptrdiff_t) == 8 ? &ffi_type_sint64 : &ffi_type_sint32;
    case 'u': return &ffi_type_uint32;
    case 'Q': return &ffi_type_uint64;
    case 'q': return &ffi_type_sint64;
    default: assert(type_code == 'v'); return &ffi_type_void;
    }
}

/* Ends the list with NULL, and returns its length. */
static unsigned list_types(ffi_type *types[MAX_TYPES], const char *type_codes) {
    unsigned count = 0;
    assert(strlen(type_codes) < MAX_TYPES);
    for (; type_codes[count]; count++)
        types[count] = get_ffi_type(type_codes[count]);
    types[count] = nullptr;
    return count;
}

struct interface {
    ffi_cif cif;
    ffi_type *parameters[MAX_TYPES];
};

static void require_ffi_success(ffi_status status, const char *type_codes) {
    if (status != FFI_OK)
        exit_with_error(CANNOT_RUN, "libffi rejects the type codes '%s' with status %d", type_codes,
                        status);
}

static void prepare_interface(struct interface *interface, const char *signature) {
    unsigned count = list_types(interface->parameters, signature + 1);
    require_ffi_success(ffi_prep_cif(&interface->cif, FFI_DEFAULT_ABI, count,
                                     get_ffi_type(*signature), interface->parameters),
                        signature);
}

void load_library(const char *path) {
    /* Given a bare name, dlopen would search for another file. */
    char *absolute = realpath(path, nullptr);
    library = dlopen(absolute ? absolute : path, RTLD_NOW | RTLD_LOCAL);
    free(absolute);
    if (!library)
        exit_with_error(CANNOT_RUN, "%s", dlerror());
}

word call_address(word address, const char *signature, struct words arguments) {
    struct interface interface;
    word narrowed[MAX_TYPES];
    void *pointers[MAX_TYPES];
    prepare_interface(&interface, signature);
    assert(arguments.count == interface.cif.nargs);
    for (size_t i = 0; i < arguments.count; i++) {
        pointers[i] = &narrowed[i];
        store_element(pointers[i], 0, interface.parameters[i]->size, arguments.values[i]);
    }
    word result = 0;
    ffi_call(&interface.cif, FFI_FN((uintptr_t)address), &result, pointers);
    return load_element(&result, 0, interface.cif.rtype->size);
}

word call_export(const char *name, struct words arguments) {
    size_t i = 0;
    while (i < function_count && strcmp(functions[i].name, name) != 0)
        i++;
    assert(i < function_count && i < MAX_FUNCTIONS);
    void *address = dlsym(library, name);
    if (!address)
        exit_with_error(FAILED, "%s", dlerror());
    called[i] = true;
    running_export = name;
    word result = call_address(P(address), functions[i].signature, arguments);
    running_export = nullptr;
    return result;
}

bool was_called(const struct function *function) {
    return called[function - functions];
}

/* Returns the struct's size. */
static size_t compute_layout(size_t offsets[MAX_TYPES], const char *layout) {
    ffi_type *fields[MAX_TYPES];
    ffi_type type = {.type = FFI_TYPE_STRUCT, .elements = fields};
    list_types(fields, layout);
    require_ffi_success(ffi_get_struct_offsets(FFI_DEFAULT_ABI, &type, offsets), layout);
    return type.size;
}

word get_field(word record, const char *layout, size_t i) {
    size_t offsets[MAX_TYPES];
    compute_layout(offsets, layout);
    return load_element(POINTER(record + offsets[i]), 0, get_ffi_type(layout[i])->size);
}

void set_field(word record, const char *layout, size_t i, word value) {
    size_t offsets[MAX_TYPES];
    compute_layout(offsets, layout);
    store_element(POINTER(record + offsets[i]), 0, get_ffi_type(layout[i])->size, value);
}

word create_records(const char *layout, struct words values) {
    size_t offsets[MAX_TYPES];
    size_t size = compute_layout(offsets, layout);
    size_t fields = strlen(layout);
    word first = P(allocate_zeroed((values.count + fields - 1) / fields * size));
    for (size_t i = 0; i < values.count; i++)
        set_field(first + i / fields * size, layout, i % fields, values.values[i]);
    return first;
}

struct closure {
    ffi_closure ffi;
    struct interface interface;
    void (*body)(const word *arguments);
};

static void enter_closure(ffi_cif *cif, void *, void **pointers, void *closure) {
    word arguments[MAX_TYPES];
    for (size_t i = 0; i < cif->nargs; i++)
        arguments[i] = load_element(pointers[i], 0, cif->arg_types[i]->size);
    ((struct closure *)closure)->body(arguments);
}

word create_closure(const char *signature, void (*body)(const word *arguments)) {
    void *code;
    struct closure *closure = ffi_closure_alloc(sizeof *closure, &code);
    if (!closure)
        exit_with_error(CANNOT_RUN, "libffi cannot allocate a closure");
    closure->body = body;
    prepare_interface(&closure->interface, signature);
    require_ffi_success(
        ffi_prep_closure_loc(&closure->ffi, &closure->interface.cif, enter_closure, closure, code),
        signature);
    return P(code);
}
