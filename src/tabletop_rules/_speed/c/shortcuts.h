/* The object that stands in for a Python function: it tries C first, and then the function.
 *
 * To `inspect`, `pickle` and `help` it is that function, whose attributes it shares.
 */

/* Gives the result, or NULL. With no exception set, NULL means "unusual: call the Python twin". */
typedef PyObject *(*Function)(Call *c);

#define ANY (-1)
typedef struct {
    const char *twin; /* the qualified name of the Python function */
    Function function;
    Py_ssize_t count; /* of positional arguments, `self` included, or ANY */
    bool takes_keywords;
    PyTypeObject **self; /* the class that the first argument must have, if any */
} Listing;

typedef struct {
    PyObject_HEAD
    vectorcallfunc vectorcall;
    PyObject *twin;
    const Listing *listing; /* NULL where it remembers the twin's results instead */
    Memory memory;
    PyObject *uncached; /* what works out a result that the memory will keep */
    PyObject *weak_references;
} Shortcut;

static PyTypeObject ShortcutType;

static PyObject *call_twin(Shortcut *self, PyObject *const *args, size_t flags,
                           PyObject *keywords) {
    if (Py_EnterRecursiveCall("")) return NULL;
    PyObject *result = PyObject_Vectorcall(self->twin, args, flags, keywords);
    Py_LeaveRecursiveCall();
    return result;
}

static PyObject *call_accelerated(PyObject *op, PyObject *const *args, size_t flags,
                                  PyObject *keywords) {
    Shortcut *self = (Shortcut *)op;
    const Listing *listing = self->listing;
    Call c;
    begin(&c, args, PyVectorcall_NARGS(flags), keywords);
    bool fits = listing->count == ANY ? c.count > 0 : c.count == listing->count;
    fits = fits && (!listing->self || Py_IS_TYPE(args[0], *listing->self));
    if (is_connected && fits && (!c.keywords || listing->takes_keywords)) {
        PyObject *result = end(&c, listing->function(&c));
        if (result || PyErr_Occurred()) return result;
    }
    return call_twin(self, args, flags, keywords);
}

/* Apart from its caller, so that a rule which calls itself has no Call on the stack each time. */
static Py_NO_INLINE PyObject *noted(Shortcut *self, PyObject *const *args, size_t flags,
                                    PyObject *result) {
    Call c;
    begin(&c, args, PyVectorcall_NARGS(flags), NULL);
    return end(&c, keep(&c, result) && remember(&c, &self->memory, result) ? result : NULL);
}

static PyObject *call_remembered(PyObject *op, PyObject *const *args, size_t flags,
                                 PyObject *keywords) {
    Shortcut *self = (Shortcut *)op;
    Py_ssize_t count = PyVectorcall_NARGS(flags);
    PyObject *result = keywords ? NULL : recall(&self->memory, args, count);
    if (result) return Py_NewRef(result);
    if (keywords || !stir(&(uint64_t){0}, args, count, 0))
        return PyObject_Vectorcall(self->twin, args, flags, keywords);
    return noted(self, args, flags, PyObject_Vectorcall(self->uncached, args, flags, NULL));
}

/* What a remembered function has given for these arguments before, or NULL. It is not called. */
static inline PyObject *recalled(Call *c, PyObject *function, PyObject *const *values,
                                 Py_ssize_t count) {
    if (!function || !Py_IS_TYPE(function, &ShortcutType)) return NULL;
    return hold(c, recall(&((Shortcut *)function)->memory, values, count));
}

static PyObject *twin_of(PyObject *function) {
    return Py_IS_TYPE(function, &ShortcutType) ? ((Shortcut *)function)->twin : function;
}

static PyObject *new_shortcut(PyObject *twin, const Listing *listing, PyObject *uncached,
                              size_t most) {
    Shortcut *self = (Shortcut *)PyType_GenericAlloc(&ShortcutType, 0);
    if (!self) return NULL;
    self->vectorcall = listing ? call_accelerated : call_remembered;
    self->twin = Py_NewRef(twin_of(twin)); /* so no chain of them can overflow the stack */
    self->listing = listing;
    self->uncached = uncached ? Py_NewRef(twin_of(uncached)) : NULL;
    self->memory.most = most;
    return (PyObject *)self;
}

static PyObject *shortcut_getattr(PyObject *self, PyObject *name) {
    static const char *own[] = {"cache_clear", "__call__", "__get__", "__reduce__",
                                "__reduce_ex__"};
    bool has_cache = !((Shortcut *)self)->listing;
    for (size_t i = has_cache ? 0 : 1; i < Py_ARRAY_LENGTH(own); i++)
        if (PyUnicode_Check(name) && PyUnicode_CompareWithASCIIString(name, own[i]) == 0)
            return PyObject_GenericGetAttr(self, name);
    return PyObject_GetAttr(twin_of(self), name);
}

static int shortcut_setattr(PyObject *self, PyObject *name, PyObject *value) {
    return PyObject_SetAttr(twin_of(self), name, value);
}

/* `help` reads the docstring past `shortcut_getattr`. */
static PyObject *shortcut_doc(PyObject *self, void *unused) {
    return PyObject_GetAttrString(twin_of(self), "__doc__");
}

static PyObject *shortcut_repr(PyObject *self) { return PyObject_Repr(twin_of(self)); }

static PyObject *shortcut_bind(PyObject *self, PyObject *instance, PyObject *cls) {
    return instance && instance != Py_None ? PyMethod_New(self, instance) : Py_NewRef(self);
}

/* A function is pickled as its name. */
static PyObject *shortcut_reduce(PyObject *self, PyObject *protocol) {
    return PyObject_GetAttrString(twin_of(self), "__qualname__");
}

static PyObject *shortcut_cache_clear(PyObject *self, PyObject *unused) {
    forget(&((Shortcut *)self)->memory);
    return PyObject_CallMethod(twin_of(self), "cache_clear", NULL);
}

static int shortcut_traverse(PyObject *op, visitproc visit, void *arg) {
    Shortcut *self = (Shortcut *)op;
    Py_VISIT(self->twin);
    Py_VISIT(self->uncached);
    for (size_t i = 0; i < self->memory.size; i++) {
        Py_VISIT(self->memory.places[i].key);
        Py_VISIT(self->memory.places[i].result);
    }
    return 0;
}

/* The functions stay. They are older than we are, so a cycle through them can be broken elsewhere. */
static int shortcut_clear(PyObject *self) {
    forget(&((Shortcut *)self)->memory);
    return 0;
}

static void shortcut_dealloc(PyObject *op) {
    Shortcut *self = (Shortcut *)op;
    PyObject_GC_UnTrack(op);
    Py_TRASHCAN_BEGIN(op, shortcut_dealloc)
    if (self->weak_references) PyObject_ClearWeakRefs(op);
    forget(&self->memory);
    Py_XDECREF(self->twin);
    Py_XDECREF(self->uncached);
    PyObject_GC_Del(op);
    Py_TRASHCAN_END
}

static PyTypeObject ShortcutType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "tabletop_rules._speed._compiled.Shortcut",
    .tp_basicsize = sizeof(Shortcut),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL |
                Py_TPFLAGS_METHOD_DESCRIPTOR | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .tp_vectorcall_offset = offsetof(Shortcut, vectorcall),
    .tp_weaklistoffset = offsetof(Shortcut, weak_references),
    .tp_call = PyVectorcall_Call,
    .tp_getattro = shortcut_getattr,
    .tp_setattro = shortcut_setattr,
    .tp_repr = shortcut_repr,
    .tp_descr_get = shortcut_bind,
    .tp_traverse = shortcut_traverse,
    .tp_clear = shortcut_clear,
    .tp_dealloc = shortcut_dealloc,
    .tp_getset = (PyGetSetDef[]){{"__doc__", shortcut_doc}, {NULL}},
    .tp_methods = (PyMethodDef[]){{"cache_clear", shortcut_cache_clear, METH_NOARGS},
                                  {"__reduce__", shortcut_reduce, METH_NOARGS},
                                  {"__reduce_ex__", shortcut_reduce, METH_O},
                                  {NULL}},
};
