#include "arguments.h"

PyObject *parse_integer(PyObject *object, const char *name) {
    PyObject *integer = PyNumber_Index(object);
    if (integer || !PyErr_ExceptionMatches(PyExc_TypeError))
        return integer;
    return PyErr_Format(PyExc_TypeError, "%s must be an integer, not %s", name,
                        Py_TYPE(object)->tp_name);
}

/* (value, name, minimum or None) */
FUNCTION(parse_integer, 3) {
    const char *name = PyUnicode_AsUTF8(args[1]);
    OWNED PyObject *integer = name ? parse_integer(args[0], name) : nullptr;
    if (!integer)
        return nullptr;
    if (args[2] != Py_None && PyObject_RichCompareBool(integer, args[2], Py_LT))
        return PyErr_Format(PyExc_ValueError, "%s must be at least %S, not %S", name, args[2],
                            integer);
    return Py_NewRef(integer);
}

/* Whether `object` is the string `option`, of lowercase letters, in any letter case. */
static bool is_option(PyObject *object, const char *option) {
    if (!PyUnicode_Check(object) || !PyUnicode_IS_ASCII(object))
        return false;
    const char *text = PyUnicode_DATA(object);
    Py_ssize_t i = 0;
    while (option[i] && Py_TOLOWER(text[i]) == option[i])
        i++;
    return !option[i] && i == PyUnicode_GET_LENGTH(object);
}

uint32_t parse_mode(PyObject *object) {
    if (is_option(object, "raise"))
        return SIMDC_FROM_END;
    if (is_option(object, "wrap"))
        return SIMDC_WRAP;
    if (is_option(object, "clip"))
        return SIMDC_CLAMP;
    PyErr_Format(PyExc_ValueError, "mode must be one of 'raise', 'wrap', 'clip', not %R", object);
    return 0;
}

FUNCTION(check_mode, 1) {
    return parse_mode(args[0]) ? Py_NewRef(Py_None) : nullptr;
}

const struct op *parse_op(PyObject *object, bool allows_sub) {
    static const struct op ops[] = {
        {"add", SIMDC_ADD, "add"},         {"mul", SIMDC_MUL, "multiply"},
        {"min", SIMDC_MIN, "minimum"},     {"max", SIMDC_MAX, "maximum"},
        {"and", SIMDC_AND, "bitwise_and"}, {"or", SIMDC_OR, "bitwise_or"},
        {"xor", SIMDC_XOR, "bitwise_xor"}, {"sub", SIMDC_SUB, "subtract"},
    };
    for (size_t i = 0; i < Py_ARRAY_LENGTH(ops) - !allows_sub; i++)
        if (is_option(object, ops[i].name))
            return &ops[i];
    PyErr_Format(PyExc_ValueError,
                 "op must be one of 'add', 'mul', 'min', 'max', 'and', 'or', 'xor'%s, not %R",
                 allows_sub ? ", 'sub'" : "", object);
    return nullptr;
}

/* (op of a scan): its name in lowercase */
FUNCTION(parse_scan_op, 1) {
    const struct op *op = parse_op(args[0], false);
    return op ? PyUnicode_FromString(op->name) : nullptr;
}

static bool is_float(uint32_t type) {
    return type == SIMDC_F32 || type == SIMDC_F64;
}

bool supports_op(const struct op *op, uint32_t type) {
    bool is_bitwise =
        op->constant == SIMDC_AND || op->constant == SIMDC_OR || op->constant == SIMDC_XOR;
    return type && !(is_bitwise && is_float(type));
}

static bool can_raise_float_exceptions(const struct op *op, uint32_t type) {
    return op && is_float(type) && op->constant != SIMDC_MIN && op->constant != SIMDC_MAX;
}

void begin_arithmetic(const struct op *op, uint32_t type) {
    if (can_raise_float_exceptions(op, type))
        PyUFunc_clearfperr();
}

bool end_arithmetic(const struct op *op, uint32_t type) {
    int exceptions = can_raise_float_exceptions(op, type) ? PyUFunc_getfperr() : 0;
    return !exceptions || PyUFunc_GiveFloatingpointErrors(op->ufunc_name, exceptions) >= 0;
}

PyMethodDef argument_functions[] = {
    EXPORT(parse_integer), EXPORT(check_mode), EXPORT(parse_scan_op), {}};
