/* The twins of the methods in rules/state.py, and of `evolve`. */

/* A state, with its shape. Both are NULL for anything that only Python can copy. */
typedef struct {
    PyObject *object;
    Shape *shape;
} State;

static inline State as_state(Call *c, PyObject *value) {
    Shape *shape = shape_of(c, value);
    return shape && shape->is_state ? (State){value, shape} : (State){NULL, NULL};
}

/* state.field, and state.evolve(field=value), for the engine's own fields. */
#define HOLD_FIELD(c, state, field) hold(c, PEEK_FIELD(state, field))
#define PEEK_FIELD(state, field) /* not held, as with PEEK */ \
    ((state).object ? SLOT_AT((state).object, (state).shape->field) : NULL)
#define WITH(c, state, field, value) \
    ((state).object ? changed(c, (state).object, (state).shape, (state).shape->field, value) : NULL)

/* instance.evolve(**changes) */
static PyObject *evolve(Call *c) {
    Shape *shape = shape_of(c, c->args[0]);
    PyObject *copy = shape ? copy_of(c, c->args[0], shape) : NULL;
    for (Py_ssize_t i = 0; copy && c->keywords && i < SIZE(c->keywords); i++) {
        Py_ssize_t offset = field_named(shape, ITEM(c->keywords, i));
        if (!offset || c->args[1 + i] == Py_Ellipsis) return NULL;
        set(copy, offset, c->args[1 + i]);
    }
    return copy;
}

#define COPIER(field)                                  \
    static PyObject *with_##field(Call *c) {           \
        State state = as_state(c, c->args[0]);         \
        return WITH(c, state, field, c->args[1]);      \
    }
COPIER(turn) COPIER(agenda) COPIER(_pieces) COPIER(_trail) COPIER(_log)

/* state.emit(event, ...) and state.say(template, ...), where nobody will read the event. */
static PyObject *emit(Call *c) {
    State state = as_state(c, c->args[0]);
    return c->count > 1 && PEEK_FIELD(state, _log) == Py_None ? state.object : NULL;
}

/* state.with_entry(field, *indices, value) */
static PyObject *with_entry(Call *c) {
    State state = as_state(c, c->args[0]);
    if (!state.object || c->count < 4 || c->count > MOST_ARGUMENTS) return NULL;
    Py_ssize_t offset = field_named(state.shape, c->args[1]);
#define OR_IS_CORE(each) || offset == state.shape->each
    if (!offset CORE_FIELDS(OR_IS_CORE)) return NULL;
    PyObject *value = with_nested(c, hold(c, SLOT_AT(state.object, offset)), c->args + 2,
                                  c->count - 3, c->args[c->count - 1]);
    return changed(c, state.object, state.shape, offset, value);
}

/* state.schedule(*entries) */
static PyObject *schedule(Call *c) {
    State state = as_state(c, c->args[0]);
    PyObject *agenda = as_tuple(HOLD_FIELD(c, state, agenda));
    if (!agenda) return NULL;
    return WITH(c, state, agenda, spliced(c, agenda, 0, 0, c->args + 1, c->count - 1));
}

static Py_ssize_t position_of_class(PyObject *pieces, PyObject *cls) {
    for (Py_ssize_t i = 0; pieces && i < SIZE(pieces); i++)
        if ((PyObject *)Py_TYPE(ITEM(pieces, i)) == cls) return i;
    return ABSENT;
}

/* state.piece(cls) */
static PyObject *piece(Call *c) {
    State state = as_state(c, c->args[0]);
    PyObject *pieces = as_tuple(HOLD_FIELD(c, state, _pieces));
    Py_ssize_t at = position_of_class(pieces, c->args[1]);
    return at == ABSENT ? NULL : ITEM(pieces, at);
}

/* state.with_piece(piece) */
static PyObject *with_piece(Call *c) {
    State state = as_state(c, c->args[0]);
    PyObject *pieces = as_tuple(HOLD_FIELD(c, state, _pieces));
    Py_ssize_t at = position_of_class(pieces, (PyObject *)Py_TYPE(c->args[1]));
    if (at == ABSENT) return NULL;
    return WITH(c, state, _pieces, spliced(c, pieces, at, at + 1, c->args + 1, 1));
}
