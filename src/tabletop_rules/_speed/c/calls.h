/* One call of a C function: its arguments, and the references that it holds.
 *
 * No other file counts references, except to store one in a container. Each object that a helper
 * returns is kept alive by the call, and all are released when the call ends. So nothing leaks on
 * an early return, and nothing dangles if Python code (a rule, a finaliser or another thread)
 * changes an object while we read it.
 */

#define ROOM 64
#define LARGEST (1 << 30) /* the sum of two of our numbers then fits in 32 bits */

typedef struct {
    PyObject *const *args; /* the positional arguments, then the values of the keywords */
    Py_ssize_t count;      /* how many are positional */
    PyObject *keywords;    /* a tuple of names, or NULL */
    Py_ssize_t held;
    PyObject *kept[ROOM];
    PyObject *overflow; /* a list, once `kept` is full */
} Call;

static void begin(Call *c, PyObject *const *args, Py_ssize_t count, PyObject *keywords) {
    c->args = args;
    c->count = count;
    c->keywords = keywords && PyTuple_GET_SIZE(keywords) ? keywords : NULL;
    c->held = 0;
    c->overflow = NULL;
}

/* Release all that the call holds, and give the caller a reference to the result. */
static inline PyObject *end(Call *c, PyObject *result) {
    Py_XINCREF(result);
    for (Py_ssize_t i = 0; i < c->held; i++) Py_DECREF(c->kept[i]);
    Py_XDECREF(c->overflow);
    return result;
}

static Py_NO_INLINE PyObject *keep_in_overflow(Call *c, PyObject *owned) {
    if (!c->overflow) c->overflow = PyList_New(0);
    bool is_kept = c->overflow && PyList_Append(c->overflow, owned) == 0;
    Py_DECREF(owned);
    return is_kept ? owned : NULL;
}

/* Take over a new reference, as most of Python's C functions return. NULL stays NULL. */
static inline Py_ALWAYS_INLINE PyObject *keep(Call *c, PyObject *owned) {
    if (!owned) return NULL;
    return c->held < ROOM ? (c->kept[c->held++] = owned) : keep_in_overflow(c, owned);
}

/* Keep an object that something else owns. */
static inline Py_ALWAYS_INLINE PyObject *hold(Call *c, PyObject *borrowed) {
    return keep(c, Py_XNewRef(borrowed));
}

/* The value of the call's only keyword: `usual` if it has none, and NULL if it has any other. */
static PyObject *only_keyword(Call *c, PyObject *name, PyObject *usual) {
    if (!c->keywords) return usual;
    bool is_only = PyTuple_GET_SIZE(c->keywords) == 1 && PyTuple_GET_ITEM(c->keywords, 0) == name;
    return is_only ? c->args[c->count] : NULL;
}

/* Whether a value is a plain int of modest size. If so, it is written to `number`. */
static inline Py_ALWAYS_INLINE bool as_number(PyObject *value, Py_ssize_t *number) {
    if (!value || !PyLong_CheckExact(value)) return false;
#if PY_VERSION_HEX >= 0x030C0000
    if (!PyUnstable_Long_IsCompact((PyLongObject *)value)) return false;
    *number = PyUnstable_Long_CompactValue((PyLongObject *)value);
#else
    if (Py_SIZE(value) < -1 || Py_SIZE(value) > 1) return false;
    Py_ssize_t sign = Py_SIZE(value);
    *number = sign ? sign * (Py_ssize_t)((PyLongObject *)value)->ob_digit[0] : 0;
#endif
    return -LARGEST < *number && *number < LARGEST;
}

/* Whether a value is a plain int in range(size). */
static inline bool as_index(PyObject *value, Py_ssize_t size, Py_ssize_t *index) {
    return as_number(value, index) && 0 <= *index && *index < size;
}

static inline PyObject *number(Call *c, Py_ssize_t value) { return keep(c, PyLong_FromSsize_t(value)); }

static inline PyObject *attribute(Call *c, PyObject *object, PyObject *name) {
    return object ? keep(c, PyObject_GetAttr(object, name)) : NULL;
}

/* mapping.get(key), for a plain dict. */
static inline PyObject *entry(Call *c, PyObject *mapping, PyObject *key) {
    if (!mapping || !PyDict_CheckExact(mapping)) return NULL;
    return hold(c, PyDict_GetItemWithError(mapping, key));
}

/* Call `callee`, or the method of that name of the first argument. A NULL argument gives NULL. */
static inline Py_ALWAYS_INLINE PyObject *invoke(Call *c, bool is_method, PyObject **row,
                                                size_t length) {
    for (size_t i = 0; i < length; i++)
        if (!row[i]) return NULL;
    /* The flag lends row[0] to the callee. */
    size_t count = (length - 1) | PY_VECTORCALL_ARGUMENTS_OFFSET;
    PyObject *callee = row[0];
    if (is_method) return keep(c, PyObject_VectorcallMethod(callee, row + 1, count, NULL));
    if (PyMethod_Check(callee) && PyFunction_Check(PyMethod_GET_FUNCTION(callee))) { /* a rule */
        PyFunctionObject *function = (PyFunctionObject *)PyMethod_GET_FUNCTION(callee);
        row[0] = PyMethod_GET_SELF(callee);
        return keep(c, function->vectorcall((PyObject *)function, row, length, NULL));
    }
    return keep(c, PyObject_Vectorcall(callee, row + 1, count, NULL));
}

/* CALL(c, f, x, y) is f(x, y), and CALL_METHOD(c, self, names.m, x) is self.m(x). ROW makes the
 * last two arguments of `invoke`: an array of what it is given, and its length. */
#define ROW(...) (PyObject *[]){__VA_ARGS__}, sizeof((PyObject *[]){__VA_ARGS__}) / sizeof(void *)
#define CALL(c, ...) invoke(c, false, ROW(__VA_ARGS__))
#define CALL_METHOD(c, self, name, ...) invoke(c, true, ROW(name, self, __VA_ARGS__))

/* function(first, *rest), for a tuple of up to 8. */
#define MOST_ARGUMENTS 8
static PyObject *call_spread(Call *c, PyObject *function, PyObject *first, PyObject *rest) {
    PyObject *row[2 + MOST_ARGUMENTS] = {function, first};
    Py_ssize_t count = PyTuple_GET_SIZE(rest);
    if (count > MOST_ARGUMENTS) return NULL;
    for (Py_ssize_t i = 0; i < count; i++) row[2 + i] = PyTuple_GET_ITEM(rest, i);
    return invoke(c, false, row, 2 + count);
}
