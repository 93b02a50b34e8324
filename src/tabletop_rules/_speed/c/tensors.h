/* The twin of `write_cards`, in adapters/tensors/values.py. */

#define ORDERED 8

/* write_cards(tensor, at, cards, kinds, is_pile). Nothing is written until all is known to fit. */
static PyObject *write_cards(Call *c) {
    PyObject *cards = as_tuple(c->args[2]), *kinds = c->args[3];
    Py_ssize_t at, found[SLOTTED];
    bool is_pile = c->args[4] == Py_True;
    if (!cards || SIZE(cards) > SLOTTED || !PyDict_CheckExact(kinds)) return NULL;
    if (!PyMemoryView_Check(c->args[0]) || !PyBool_Check(c->args[4])) return NULL;
    Py_ssize_t width = PyDict_GET_SIZE(kinds), length = 1 + width * (is_pile ? 3 : 1);
    for (Py_ssize_t i = 0; i < SIZE(cards); i++) {
        if (ITEM(cards, i) == known.BLANK) found[i] = ABSENT;
        else if (!as_index(PyDict_GetItemWithError(kinds, ITEM(cards, i)), width, &found[i]))
            return NULL;
    }
    Py_buffer buffer;
    if (PyObject_GetBuffer(c->args[0], &buffer, PyBUF_CONTIG | PyBUF_FORMAT) < 0) {
        PyErr_Clear();
        return NULL;
    }
    bool fits = buffer.ndim == 1 && strcmp(buffer.format, "f") == 0 &&
                (uintptr_t)buffer.buf % sizeof(float) == 0 &&
                as_index(c->args[1], buffer.shape[0] - length + 1, &at);
    if (fits) {
        float *size = (float *)buffer.buf + at, *counts = size + 1;
        *size += (float)SIZE(cards);
        for (Py_ssize_t i = 0; i < SIZE(cards); i++) {
            if (found[i] == ABSENT) continue;
            counts[found[i]] += 1;
            if (is_pile && i == 0) counts[width + found[i]] += 1;
            if (is_pile && i < ORDERED) counts[2 * width + found[i]] += 1.0f / (2 << i);
        }
    }
    PyBuffer_Release(&buffer);
    return fits ? Py_None : NULL;
}
