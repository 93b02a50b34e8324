/* The twin of `bits`, in components/knowledge.py. */

static PyObject *seat_bits(Call *c) {
    PyObject *seats = listed(c, c->args[0]);
    Py_ssize_t seat;
    long found = 0;
    for (Py_ssize_t i = 0; seats && i < SIZE(seats); i++) {
        if (ITEM(seats, i) == Py_None) found |= 1;
        else if (as_index(ITEM(seats, i), 29, &seat)) found |= 2L << seat;
        else return NULL;
    }
    return seats ? keep(c, PyLong_FromLong(found)) : NULL;
}
