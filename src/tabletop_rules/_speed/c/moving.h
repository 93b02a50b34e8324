/* The twin of Rules.move_cards, on the routes where no seat learns anything to remember. */

/* One end of a route in one state: a field, or the entry `at` of the tuple in a field. */
typedef struct {
    Py_ssize_t offset, at;
    PyObject *entries, *place;
} End;

static bool find_end(Call *c, State state, PyObject *field, PyObject *index, End *side) {
    if (!(side->offset = field_named(state.shape, field))) return false;
    side->place = hold(c, SLOT_AT(state.object, side->offset));
    side->entries = index == Py_None ? NULL : as_tuple(side->place);
    if (index == Py_None) return side->place != NULL;
    if (!side->entries || !as_index(index, SIZE(side->entries), &side->at)) return false;
    side->place = ITEM(side->entries, side->at);
    return true;
}

static bool write_end(Call *c, PyObject *state, End *side, PyObject *place) {
    PyObject *value = side->entries ? replaced(c, side->entries, side->at, place) : place;
    if (value) set(state, side->offset, value);
    return value != NULL;
}

/* rules.move_cards(state, cards, source, target, under=...) */
static PyObject *move_cards(Call *c) {
    State state = as_state(c, c->args[1]);
    PyObject *under = only_keyword(c, names.under, Py_False);
    if (PEEK_FIELD(state, _trail) != Py_None || !under || !PyBool_Check(under)) return NULL;
    PyObject *routes = attribute(c, c->args[0], names._tabletop_routes);
    PyObject *route = recalled(c, routes, c->args + 3, 2);
    PyObject *ends = route && PyTuple_Check(route) && SIZE(route) == 2 ? ITEM(route, 1) : NULL;
    End source, target;
    if (!as_tuple(ends) || SIZE(ends) != 4) return NULL;
    if (!find_end(c, state, ITEM(ends, 0), ITEM(ends, 1), &source)) return NULL;
    if (!find_end(c, state, ITEM(ends, 2), ITEM(ends, 3), &target)) return NULL;

    PyObject *given = c->args[2], *rest, *cards;
    PyObject *const *moved = &given; /* an array of `count` cards */
    Py_ssize_t count = 1;
    if (PyLong_CheckExact(given) || given == source.place) {
        if (!(cards = unmarked_cards(c, source.place))) return NULL;
        if (given == source.place) count = SIZE(cards);
        else if (!IS(source.place, Pile) || !as_index(given, SIZE(cards) + 1, &count)) return NULL;
        moved = ITEMS(cards);
        rest = new_like(c, source.place, part(c, cards, count, SIZE(cards)));
    } else {
        if (!is_card(given)) {
            if (!(cards = listed(c, given))) return NULL;
            moved = ITEMS(cards);
            count = SIZE(cards);
        }
        rest = without_cards(c, source.place, moved, count);
    }

    PyObject *filled = rest ? with_cards(c, target.place, moved, count, under == Py_True) : NULL;
    PyObject *after = filled ? copy_of(c, state.object, state.shape) : NULL;
    bool is_done =
        after && write_end(c, after, &source, rest) && write_end(c, after, &target, filled);
    return is_done ? after : NULL;
}
