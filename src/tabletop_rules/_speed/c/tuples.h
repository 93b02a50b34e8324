/* Tuples, which hold the cards, the seats' values and the agenda, and grids, which are tuples. */

#define MOST_ENTRIES 64 /* of a tuple that is built on the stack, such as the hands of a deal */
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

/* tuple.__new__(cls, items), for a subclass of tuple. */
static PyObject *tuple_as(Call *c, PyObject *cls, PyObject *items) {
    PyObject *args = items ? tuple_of(c, &items, 1) : NULL;
    return args ? keep(c, PyTuple_Type.tp_new((PyTypeObject *)cls, args, NULL)) : NULL;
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

#define ABSENT (-1)
#define UNTOLD (-2) /* only an __eq__ could tell */

static inline bool equals_only_itself(PyObject *value) {
    return Py_TYPE(value)->tp_richcompare == PyBaseObject_Type.tp_richcompare;
}

static inline bool is_hashed_by_identity(PyObject *value) {
    return Py_TYPE(value)->tp_hash == PyBaseObject_Type.tp_hash;
}

/* tuple.index(value, start), for values that are compared by identity, as cards and actions are. */
#define position(tuple, value, start) position_among(ITEMS(tuple), SIZE(tuple), value, start)
static inline Py_ssize_t position_among(PyObject *const *items, Py_ssize_t count, PyObject *value,
                                        Py_ssize_t start) {
    if (!equals_only_itself(value)) return UNTOLD;
    for (Py_ssize_t i = start; i < count; i++) {
        if (items[i] == value) return i;
        if (!equals_only_itself(items[i])) return UNTOLD;
    }
    return ABSENT;
}

static inline bool is_grid(PyObject *value) {
    return PyTuple_Check(value) && PyObject_TypeCheck(value, (PyTypeObject *)known.Grid);
}

/* Where a number leads in a tuple or a grid, or a cell in a grid. */
static inline bool as_position(Call *c, PyObject *holder, PyObject *key, Py_ssize_t *at) {
    if (!holder || !(as_tuple(holder) || is_grid(holder))) return false;
    if (IS(key, Cell) && !as_tuple(holder)) key = entry(c, attribute(c, holder, names._indices), key);
    return as_index(key, SIZE(holder), at);
}

/* Tuples and grids within each other, with another entry at the end of a path of `depth` keys. */
static PyObject *with_nested(Call *c, PyObject *value, PyObject *const *path, Py_ssize_t depth,
                             PyObject *new) {
    Py_ssize_t at;
    if (!depth || !new) return new;
    if (depth > MOST_ARGUMENTS || !as_position(c, value, *path, &at)) return NULL;
    new = with_nested(c, ITEM(value, at), path + 1, depth - 1, new);
    PyObject *items = new ? spliced(c, value, at, at + 1, &new, 1) : NULL;
    return as_tuple(value) ? items : tuple_as(c, (PyObject *)Py_TYPE(value), items);
}

/* put(items, index, value) */
static PyObject *put(Call *c) {
    return IS(c->args[1], Cell) ? NULL : with_nested(c, c->args[0], c->args + 1, 1, c->args[2]);
}

/* grid[cell] and grid[cells] */
static PyObject *grid_entry(Call *c) {
    PyObject *grid = c->args[0], *cells = as_tuple(c->args[1]), *found[MOST_ENTRIES];
    Py_ssize_t at;
    if (!is_grid(grid)) return NULL;
    if (!cells) return as_position(c, grid, c->args[1], &at) ? ITEM(grid, at) : NULL;
    for (Py_ssize_t i = 0; i < SIZE(cells); i++) {
        PyObject *cell = ITEM(cells, i);
        if (i == MOST_ENTRIES || !IS(cell, Cell) || !as_position(c, grid, cell, &at)) return NULL;
        found[i] = ITEM(grid, at);
    }
    return tuple_of(c, found, SIZE(cells));
}
