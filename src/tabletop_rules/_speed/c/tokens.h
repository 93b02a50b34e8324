/* The twins of components/tokens.py. */

static PyObject *purse_hash(Call *c) { return HOLD(c, c->args[0], Purse, value); }

static PyObject *purse_take(Call *c) {
    Py_ssize_t value, points;
    if (!as_number(HOLD(c, c->args[0], Purse, value), &value)) return NULL;
    if (!as_index(c->args[1], LARGEST, &points)) return NULL;
    PyObject *kinds = HOLD(c, c->args[0], Purse, kinds);
    return CALL(c, known.fewest, kinds, keep(c, PyLong_FromSsize_t(value + points)));
}
