#include "arrow/layout.h"

/* A format that ends in a colon is followed by a time zone. */
static const struct {
    char format[8];
    enum layout_kind kind;
    uint8_t type, size;
} constant_formats[] = {
    {"l", LAYOUT_FIXED, SIMDC_I64, 8},
    {"i", LAYOUT_FIXED, SIMDC_I32, 4},
    {"s", LAYOUT_FIXED, SIMDC_I16, 2},
    {"c", LAYOUT_FIXED, SIMDC_I8, 1},
    {"L", LAYOUT_FIXED, SIMDC_U64, 8},
    {"I", LAYOUT_FIXED, SIMDC_U32, 4},
    {"S", LAYOUT_FIXED, SIMDC_U16, 2},
    {"C", LAYOUT_FIXED, SIMDC_U8, 1},
    {"g", LAYOUT_FIXED, 0, 8},
    {"f", LAYOUT_FIXED, 0, 4},
    {"e", LAYOUT_FIXED, 0, 2},
    {"b", LAYOUT_BITS},
    {"n", LAYOUT_NULL},
    {"u", LAYOUT_STRINGS, SIMDC_I32, 4},
    {"z", LAYOUT_STRINGS, SIMDC_I32, 4},
    {"U", LAYOUT_STRINGS, SIMDC_I64, 8},
    {"Z", LAYOUT_STRINGS, SIMDC_I64, 8},
    {"vu", LAYOUT_VIEWS, 0, VIEW_BYTES},
    {"vz", LAYOUT_VIEWS, 0, VIEW_BYTES},
    {"+s", LAYOUT_STRUCT},
    {"+l", LAYOUT_LIST, SIMDC_I32, 4},
    {"+m", LAYOUT_LIST, SIMDC_I32, 4},
    {"+L", LAYOUT_LIST, SIMDC_I64, 8},
    {"tdD", LAYOUT_FIXED, 0, 4},
    {"tdm", LAYOUT_FIXED, 0, 8},
    {"tts", LAYOUT_FIXED, 0, 4},
    {"ttm", LAYOUT_FIXED, 0, 4},
    {"ttu", LAYOUT_FIXED, 0, 8},
    {"ttn", LAYOUT_FIXED, 0, 8},
    {"tss:", LAYOUT_FIXED, 0, 8},
    {"tsm:", LAYOUT_FIXED, 0, 8},
    {"tsu:", LAYOUT_FIXED, 0, 8},
    {"tsn:", LAYOUT_FIXED, 0, 8},
    {"tDs", LAYOUT_FIXED, 0, 8},
    {"tDm", LAYOUT_FIXED, 0, 8},
    {"tDu", LAYOUT_FIXED, 0, 8},
    {"tDn", LAYOUT_FIXED, 0, 8},
    {"tiM", LAYOUT_FIXED, 0, 4},
    {"tiD", LAYOUT_FIXED, 0, 8},
    {"tin", LAYOUT_FIXED, 0, 16},
    /* Polars' Int128 and UInt128, which the specification lacks. */
    {"_pli128", LAYOUT_FIXED, 0, 16},
    {"_plu128", LAYOUT_FIXED, 0, 16},
};

static constexpr struct layout UNSUPPORTED = {LAYOUT_UNSUPPORTED};

/* Advances `text` past `prefix`, if it starts with that. */
static bool consume_prefix(const char **text, const char *prefix) {
    bool has_prefix = !strncmp(*text, prefix, strlen(prefix));
    *text += has_prefix ? strlen(prefix) : 0;
    return has_prefix;
}

/* Returns -1 unless `text` starts with a number up to INT32_MAX. */
static int64_t parse_number(const char **text) {
    const char *start = *text;
    int64_t number = 0;
    for (; **text >= '0' && **text <= '9' && number <= INT32_MAX; ++*text)
        number = number * 10 + (**text - '0');
    return *text == start || number > INT32_MAX ? -1 : number;
}

static struct layout parse_size(enum layout_kind kind, const char *text) {
    int64_t size = parse_number(&text);
    return size < 0 || *text ? UNSUPPORTED : (struct layout){kind, 0, (size_t)size};
}

/* `text` is "precision,scale" or "precision,scale,bits". */
static struct layout parse_decimal(const char *text) {
    if (parse_number(&text) < 0 || !(consume_prefix(&text, ",-") || consume_prefix(&text, ",")) ||
        parse_number(&text) < 0)
        return UNSUPPORTED;
    int64_t bits = consume_prefix(&text, ",") ? parse_number(&text) : 128;
    if (*text || (bits != 32 && bits != 64 && bits != 128 && bits != 256))
        return UNSUPPORTED;
    return (struct layout){LAYOUT_FIXED, 0, (size_t)bits / 8};
}

struct layout simdc_arrow_parse_format(const char *format) {
    for (size_t i = 0; i < sizeof constant_formats / sizeof *constant_formats; i++) {
        const char *name = constant_formats[i].format;
        if (*name == *format && !(name[3] == ':' ? strncmp(name, format, 4) : strcmp(name, format)))
            return (struct layout){constant_formats[i].kind, constant_formats[i].type,
                                   constant_formats[i].size};
    }
    if (consume_prefix(&format, "w:"))
        return parse_size(LAYOUT_FIXED, format);
    if (consume_prefix(&format, "+w:"))
        return parse_size(LAYOUT_FIXED_LIST, format);
    return consume_prefix(&format, "d:") ? parse_decimal(format) : UNSUPPORTED;
}

int64_t simdc_arrow_get_offset_limit(const struct slice *slice, struct layout layout) {
    if (layout.kind == LAYOUT_LIST) {
        int64_t length = slice->array->children[0]->length;
        return layout.size == 4 && length > INT32_MAX ? INT32_MAX : length;
    }
    if (!slice->length)
        return 0;
    uint64_t end =
        load_lane(get_values(slice, layout.size) + slice->length * layout.size, layout.size);
    if (end >= get_sign_bit(layout.size) || end > PTRDIFF_MAX)
        return SIMDC_ERANGE;
    return end && !slice->array->buffers[DATA] ? SIMDC_EINVAL : (int64_t)end;
}
