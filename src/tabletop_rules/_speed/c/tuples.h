/* Tuples, which hold the cards, the seats' values and the agenda. */

#define SIZE PyTuple_GET_SIZE
#define ITEM PyTuple_GET_ITEM
#define ITEMS(tuple) (((PyTupleObject *)(tuple))->ob_item)

/* The value if it is a plain tuple, and else NULL. */
static inline PyObject *as_tuple(PyObject *value) {
    return value && PyTuple_CheckExact(value) ? value : NULL;
}

/* A plain tuple, or a copy of a plain list, which might change under us. Else NULL. */
static inline PyObject *listed(Call *c, PyObject *value) {
    return PyList_CheckExact(value) ? keep(c, PyList_AsTuple(value)) : as_tuple(value);
}

static inline void fill(PyObject *tuple, Py_ssize_t at, PyObject *const *items, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; i++) PyTuple_SET_ITEM(tuple, at + i, Py_NewRef(items[i]));
}

static PyObject *tuple_of(Call *c, PyObject *const *items, Py_ssize_t count) {
    PyObject *tuple = keep(c, PyTuple_New(count));
    if (tuple) fill(tuple, 0, items, count);
    return tuple;
}

/* (first, second), or NULL if either is. */
static PyObject *pair(Call *c, PyObject *first, PyObject *second) {
    return first && second ? tuple_of(c, (PyObject *[]){first, second}, 2) : NULL;
}

/* tuple[start:stop] */
static inline PyObject *part(Call *c, PyObject *tuple, Py_ssize_t start, Py_ssize_t stop) {
    return tuple_of(c, ITEMS(tuple) + start, stop - start);
}

/* (*tuple[:start], *items, *tuple[stop:]) */
static PyObject *spliced(Call *c, PyObject *tuple, Py_ssize_t start, Py_ssize_t stop,
                         PyObject *const *items, Py_ssize_t count) {
    PyObject *result = keep(c, PyTuple_New(SIZE(tuple) - (stop - start) + count));
    if (!result) return NULL;
    fill(result, 0, ITEMS(tuple), start);
    fill(result, start, items, count);
    fill(result, start + count, ITEMS(tuple) + stop, SIZE(tuple) - stop);
    return result;
}

static inline PyObject *replaced(Call *c, PyObject *tuple, Py_ssize_t at, PyObject *value) {
    return value ? spliced(c, tuple, at, at + 1, &value, 1) : NULL;
}

#define ABSENT (-1)
#define UNTOLD (-2) /* only an __eq__ could tell */

static inline bool equals_only_itself(PyObject *value) {
    return Py_TYPE(value)->tp_richcompare == PyBaseObject_Type.tp_richcompare;
}

static inline bool is_hashed_by_identity(PyObject *value) {
    return Py_TYPE(value)->tp_hash == PyBaseObject_Type.tp_hash;
}

/* tuple.index(value, start), for values that are compared by identity, as cards and actions are. */
static inline Py_ssize_t position(PyObject *tuple, PyObject *value, Py_ssize_t start) {
    if (!equals_only_itself(value)) return UNTOLD;
    for (Py_ssize_t i = start; i < SIZE(tuple); i++) {
        if (ITEM(tuple, i) == value) return i;
        if (!equals_only_itself(ITEM(tuple, i))) return UNTOLD;
    }
    return ABSENT;
}

/* put(items, index, value) */
static PyObject *put(Call *c) {
    PyObject *items = as_tuple(c->args[0]);
    Py_ssize_t at;
    return items && as_index(c->args[1], SIZE(items), &at) ? replaced(c, items, at, c->args[2])
                                                           : NULL;
}
