/* Calls a library through libffi, and computes its struct layouts, from the type codes in abi.h. */
#pragma once

#include "abi.h"
#include "arrays.h"
#include "tool.h"

/* Every argument, field and result is passed as a word, and narrowed to its declared type. */
typedef uint64_t word;
#define P(pointer) ((word)(uintptr_t)(pointer))
#define POINTER(value) ((void *)(uintptr_t)(value))

struct words {
    const word *values;
    size_t count;
};
#define WORDS(...)                                                                                 \
    ((struct words){(word[]){__VA_ARGS__}, sizeof((word[]){__VA_ARGS__}) / sizeof(word)})

/* Exits if the file cannot be loaded. */
void load_library(const char *path);

/* Calls an export. It must be in `functions`, and in the library. */
#define CALL(name, ...) call_export(name, WORDS(__VA_ARGS__))
word call_export(const char *name, struct words arguments);

word call_address(word address, const char *signature, struct words arguments);

bool was_called(const struct function *function);

/* The export that is running, or NULL. */
extern const char *volatile running_export;

/* Allocates a struct. Fields that are omitted are zero. */
#define RECORD(layout, ...) create_records(layout, WORDS(__VA_ARGS__))
/* Values past the last field start the next struct of an array. */
word create_records(const char *layout, struct words values);

word get_field(word record, const char *layout, size_t i);
void set_field(word record, const char *layout, size_t i, word value);

/* The address of a function that returns nothing and passes its arguments to `body`. */
word create_closure(const char *signature, void (*body)(const word *arguments));
