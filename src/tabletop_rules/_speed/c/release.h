/* Frees an instance that is nothing but slots, as a state or a pile is.
 *
 * Python's own way walks up the bases and the descriptors of each, which takes a twentieth of a
 * move. There are no free lists: the memory goes back to Python at once.
 */

static destructor usual_release; /* what Python gives any class that is written in Python */

static inline void free_slots(PyObject *self, Py_ssize_t size) {
    PyTypeObject *cls = Py_TYPE(self);
    /* On Python 3.11 their list lies among the slots, and this leaves it NULL. */
    if (cls->tp_weaklistoffset && SLOT_AT(self, cls->tp_weaklistoffset))
        PyObject_ClearWeakRefs(self);
    PyObject **slot = (PyObject **)(self + 1), **last = &SLOT_AT(self, size);
    for (; slot < last; slot++) Py_XDECREF(*slot);
    cls->tp_free(self);
    Py_DECREF(cls);
}

static void release(PyObject *self) {
    static int depth; /* of calls within calls. The first few skip the guard below, for speed. */
    PyTypeObject *cls = Py_TYPE(self);
    /* For an instance of a subclass, Python has run any finaliser and freed the subclass's part.
     * Ours is that of the nearest base that is freed here. Only a finaliser that has changed
     * `__class__` leaves no such base, and the new class then has the same slots. */
    bool has_finaliser = cls->tp_dealloc == release && cls->tp_finalize;
    while (cls && cls->tp_dealloc != release) cls = cls->tp_base;
    Py_ssize_t size = (cls ? cls : Py_TYPE(self))->tp_basicsize;
    if (has_finaliser && PyObject_CallFinalizerFromDealloc(self) < 0) return;
    PyObject_GC_UnTrack(self);
    if (++depth < 20) {
        free_slots(self, size);
    } else { /* in a long chain, these macros put the rest off before the stack overflows */
        Py_TRASHCAN_BEGIN(self, release)
        free_slots(self, size);
        Py_TRASHCAN_END
    }
    depth--;
}

/* Use it for a class, if all its bases are written in Python. */
static void release_quickly(PyTypeObject *cls) {
    if (!is_only_slots(cls) || !PyType_IS_GC(cls)) return;
    /* Instances of two classes with the same slots can change class, as a reload makes them. For
     * that, a class that adds no slot must be freed as its base is. */
    if (cls->tp_basicsize == cls->tp_base->tp_basicsize && cls->tp_base->tp_dealloc != release)
        return;
    for (PyTypeObject *base = cls; base != &PyBaseObject_Type; base = base->tp_base) {
        bool is_ours = base->tp_dealloc == usual_release || base->tp_dealloc == release;
        if (!is_ours || !PyType_HasFeature(base, Py_TPFLAGS_HEAPTYPE) || base->tp_del) return;
    }
    cls->tp_dealloc = release;
}
