/* The ABI as a foreign runtime describes it. Nothing in this directory includes the public headers,
 * so a change to them cannot change both sides at once. */
#pragma once

#include <stddef.h>

enum { E_INVALID = -1, E_CAPACITY = -2, E_RANGE = -3, E_OVERLAP = -4 };
enum { BIT = 0x20, U8 = 0x21, U16 = 0x23, U32 = 0x25, I32 = 0x26, U64 = 0x27, I64 = 0x28 };
enum { NE = 0, LT = 0x41, IN = 0x46, NOT = 0x100, PAIRWISE = 0x200 };
enum { CHECKED = 0, WRAP = 0x61 };
enum { ADD = 0x80, SUB = 0x87 };
enum { SCALAR_FALSE = 0x2000, EXCLUSIVE = 0x8000 };
enum { STEP_FIELD = 0xA0, STEP_AT = 0xA1, STEP_EACH = 0xA2 };

/* Each type has a one-character code:
 *
 *     p pointer   z size_t   d ptrdiff_t   u uint32_t   Q uint64_t   q int64_t   v void
 */

/* The fields of each struct. */
#define MASK "puuzdpzppz"
#define INDEX "puupzz"
#define COLUMN "ppzz"
#define STEP "uuzzz"
#define STRINGS "ppzuu"
#define ARROW_SCHEMA "pppqqpppp"
#define ARROW_ARRAY "qqqqqppppp"
#define ARROW_MEMORY "ppppppz"

/* A signature is the result and then the parameters. */
#define TASK "vpz"
#define EXECUTOR "vpppz"
#define ARROW_RELEASE "vp"

struct function {
    const char *name, *signature;
};

extern const struct function functions[];
extern const size_t function_count;
