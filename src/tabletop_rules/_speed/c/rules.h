/* The twin of Rule.__get__, in rules/decorators.py. A game's super() calls it. */

static PyObject *bind_rule(Call *c) {
    PyObject *function = c->args[1] == Py_None ? NULL : attribute(c, c->args[0], names._function);
    return function && PyCallable_Check(function) ? keep(c, PyMethod_New(function, c->args[1]))
                                                  : NULL;
}
