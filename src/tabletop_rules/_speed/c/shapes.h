/* Where the class of a state or a piece keeps its fields, so that a copy is a loop over slots.
 *
 * The slots are found by their descriptors. Whatever else lies among them, such as the list of
 * weak references or a cached property, is never copied.
 */

#define MOST_FIELDS 64
#define CORE_FIELDS(X) \
    X(turn) X(over) X(agenda) X(chance) X(_pieces) X(_game) X(_trail) X(_log) X(_legal)
#define A_CORE_OFFSET(each) Py_ssize_t each;

typedef struct {
    PyObject_HEAD
    /* Python gives each class a new version whenever it or a base changes, and reuses none. So a
     * shape needs no reference to its class, and cannot keep one alive. */
    unsigned int version;
    bool is_plain, is_state;
    Py_ssize_t copied, count; /* the fields to copy come first, and then those to set to None */
    Py_ssize_t offsets[MOST_FIELDS];
    PyObject *names[MOST_FIELDS];
    CORE_FIELDS(A_CORE_OFFSET)
} Shape;

static void shape_dealloc(PyObject *self) {
    for (Py_ssize_t i = 0; i < MOST_FIELDS; i++) Py_XDECREF(((Shape *)self)->names[i]);
    PyObject_Free(self);
}

static PyTypeObject ShapeType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "tabletop_rules._speed._compiled.Shape",
    .tp_basicsize = sizeof(Shape),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .tp_dealloc = shape_dealloc,
};

static bool add_fields(Call *c, Shape *shape, PyTypeObject *cls, PyObject *fields) {
    if (!as_tuple(fields) || shape->count + SIZE(fields) > MOST_FIELDS) return false;
    for (Py_ssize_t i = 0; i < SIZE(fields); i++) {
        PyObject *name = ITEM(fields, i);
        Py_ssize_t offset = PyUnicode_CheckExact(name) ? offset_of(c, cls, name) : 0;
        if (!offset) return false;
        shape->offsets[shape->count] = offset;
        shape->names[shape->count++] = Py_NewRef(name);
#define NOTE(each) if (PyUnicode_CompareWithASCIIString(name, #each) == 0) shape->each = offset;
        CORE_FIELDS(NOTE)
    }
    return true;
}

static Shape *new_shape(Call *c, PyTypeObject *cls) {
    Shape *shape = (Shape *)new_instance(c, &ShapeType);
    if (!shape) return NULL;
    shape->version = cls->tp_version_tag;
    PyObject *fields = is_only_slots(cls) ? CALL(c, known.copied_fields, (PyObject *)cls) : NULL;
    if (as_tuple(fields) && SIZE(fields) == 2 && add_fields(c, shape, cls, ITEM(fields, 0))) {
        shape->copied = shape->count;
        shape->is_plain = add_fields(c, shape, cls, ITEM(fields, 1));
    }
#define AND_HAS(each) && shape->each
    shape->is_state = shape->is_plain CORE_FIELDS(AND_HAS);
    return PyErr_Occurred() ? NULL : shape;
}

/* Each version has two places here, and a third pushes the older out. */
static Shape *shapes[128][2];

static Py_NO_INLINE Shape *missing_shape(Call *c, PyTypeObject *cls) {
    if (!hold(c, (PyObject *)cls)) return NULL;
    /* Any look-up gives a class its version, unless Python has run out of them. */
    if (!cls->tp_version_tag) PyObject_HasAttr((PyObject *)cls, names.seat);
    Shape *shape = cls->tp_version_tag ? new_shape(c, cls) : NULL;
    if (!shape) return NULL;
    Shape **places = shapes[shape->version % Py_ARRAY_LENGTH(shapes)];
    Py_XSETREF(places[1], places[0]);
    places[0] = (Shape *)Py_NewRef(shape);
    return shape;
}

/* The shape of an instance, or NULL if only Python can copy it. */
static inline Py_ALWAYS_INLINE Shape *shape_of(Call *c, PyObject *instance) {
    if (!instance) return NULL;
    unsigned int version = Py_TYPE(instance)->tp_version_tag;
    Shape **places = shapes[version % Py_ARRAY_LENGTH(shapes)], *shape = places[0];
    if (!shape || shape->version != version) shape = places[1];
    if (!shape || shape->version != version) shape = missing_shape(c, Py_TYPE(instance));
    return shape && shape->is_plain ? (Shape *)hold(c, (PyObject *)shape) : NULL;
}

/* The offset of a field that `evolve` takes, or 0. Both names are interned, as a rule. */
static inline Py_ssize_t field_named(Shape *shape, PyObject *name) {
    for (Py_ssize_t i = shape->copied - 1; i >= 0; i--)
        if (shape->names[i] == name) return shape->offsets[i];
    return 0;
}

static PyObject *copy_of(Call *c, PyObject *instance, Shape *shape) {
    PyObject *cls = hold(c, (PyObject *)Py_TYPE(instance));
    PyObject *copy = cls ? new_instance(c, (PyTypeObject *)cls) : NULL;
    if (!copy) return NULL;
    const Py_ssize_t *at = shape->offsets, *copied = at + shape->copied, *all = at + shape->count;
    _Pragma("GCC unroll 4") for (; at < copied; at++) {
        Py_ssize_t offset = *at;
        PyObject *value = SLOT_AT(instance, offset);
        if (!value) return NULL;
        SLOT_AT(copy, offset) = Py_NewRef(value);
    }
    for (; at < all; at++) SLOT_AT(copy, *at) = Py_NewRef(Py_None);
    return copy;
}

/* A copy with one field changed, or NULL if the value is. */
static inline PyObject *changed(Call *c, PyObject *instance, Shape *shape, Py_ssize_t offset,
                                PyObject *value) {
    PyObject *copy = value ? copy_of(c, instance, shape) : NULL;
    if (copy) set(copy, offset, value);
    return copy;
}
