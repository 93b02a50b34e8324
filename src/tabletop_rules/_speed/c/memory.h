/* A table of results, looked up without building a key or running any Python code.
 *
 * It takes only plain arguments: text, small whole numbers, objects that are hashed by identity,
 * and tuples of those. It tells apart all that a dict would, and 1 from True as well.
 */

#define LONGEST_KEY 64
#define DEEPEST_KEY 3

typedef struct {
    uint64_t hash;
    PyObject *key, *result; /* the key is a tuple of the arguments, or NULL in a free place */
} Remembered;

typedef struct {
    Remembered *places;
    size_t size, used, most; /* the size is 0 or a power of two, and over twice what is used */
} Memory;

/* Stir values into a hash. False if any is not plain. */
static bool stir(uint64_t *hash, PyObject *const *values, Py_ssize_t count, int depth) {
    if (count > LONGEST_KEY || depth > DEEPEST_KEY) return false;
    uint64_t all = *hash;
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *value = values[i];
        uint64_t own = (uintptr_t)value;
        Py_ssize_t number;
        if (is_hashed_by_identity(value)) {
            /* The commonest, and its address will do. */
        } else if (PyUnicode_CheckExact(value)) {
            own = (uint64_t)PyUnicode_Type.tp_hash(value);
        } else if (as_number(value, &number)) {
            own = (uint64_t)number;
        } else if (PyTuple_CheckExact(value)) {
            uint64_t inner = SIZE(value);
            if (!stir(&inner, ITEMS(value), SIZE(value), depth + 1)) return false;
            own = inner;
        } else if (value != Py_None && !PyBool_Check(value)) {
            return false;
        }
        all = (all + own + 1) * 0x9E3779B97F4A7C15u; /* 2**64 over the golden ratio */
    }
    *hash = all;
    return true;
}

static bool is_key(PyObject *key, PyObject *const *values, Py_ssize_t count) {
    if (SIZE(key) != count) return false;
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *one = ITEM(key, i), *other = values[i];
        if (one == other) continue;
        if (!Py_IS_TYPE(one, Py_TYPE(other))) return false;
        if (PyTuple_CheckExact(one)) {
            if (!is_key(one, ITEMS(other), SIZE(other))) return false;
        } else if (PyUnicode_CheckExact(one) || PyLong_CheckExact(one)) {
            PyObject *is_equal = Py_TYPE(one)->tp_richcompare(one, other, Py_EQ);
            Py_XDECREF(is_equal); /* it is True or False, and so lives on */
            if (is_equal != Py_True) return false;
        } else {
            return false;
        }
    }
    return true;
}

/* The place that has these arguments, or else the free one where they belong. */
static inline Remembered *place_for(Memory *memory, uint64_t hash, PyObject *const *values,
                                    Py_ssize_t count) {
    for (uint64_t at = hash >> 40;; at++) {
        Remembered *place = &memory->places[at & (memory->size - 1)];
        if (!place->key || (place->hash == hash && is_key(place->key, values, count))) return place;
    }
}

/* The result for these arguments, borrowed, or NULL if there is none. */
static inline PyObject *recall(Memory *memory, PyObject *const *values, Py_ssize_t count) {
    uint64_t hash = 0;
    if (!memory->used || !stir(&hash, values, count, 0)) return NULL;
    return place_for(memory, hash, values, count)->result;
}

static void forget(Memory *memory) {
    Memory old = *memory; /* emptied first, since a finaliser may come back to it */
    *memory = (Memory){.most = old.most};
    for (size_t i = 0; i < old.size; i++) {
        Py_XDECREF(old.places[i].key);
        Py_XDECREF(old.places[i].result);
    }
    PyMem_Free(old.places);
}

static bool grow(Memory *memory) {
    Memory old = *memory;
    size_t size = old.size ? 2 * old.size : 8;
    Remembered *places = PyMem_Calloc(size, sizeof *places);
    if (!places) return false;
    memory->places = places;
    memory->size = size;
    for (Remembered *each = old.places; each && each < old.places + old.size; each++)
        if (each->key) *place_for(memory, each->hash, ITEMS(each->key), SIZE(each->key)) = *each;
    PyMem_Free(old.places);
    return true;
}

/* Note a result if the arguments are plain. A full table starts afresh. False on an error. */
static bool remember(Call *c, Memory *memory, PyObject *result) {
    uint64_t hash = 0;
    if (!stir(&hash, c->args, c->count, 0)) return true;
    PyObject *key = tuple_of(c, c->args, c->count);
    if (!key) return false;
    if (memory->used >= memory->most) forget(memory);
    if (2 * (memory->used + 1) >= memory->size && !grow(memory)) return true;
    Remembered *place = place_for(memory, hash, c->args, c->count);
    if (!place->key) {
        *place = (Remembered){hash, Py_NewRef(key), Py_NewRef(result)};
        memory->used++;
    }
    return true;
}
