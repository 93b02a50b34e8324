/* The twins of the calls that move cards, where no seat learns anything to remember. */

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

/* What a function of engine/moving.py has worked out for these places, if it is a tuple. */
static PyObject *planned(Call *c, PyObject *name, PyObject *const *places, Py_ssize_t count) {
    PyObject *plans = attribute(c, attribute(c, c->args[0], names._tabletop_mover), name);
    PyObject *plan = as_tuple(recalled(c, plans, places, count));
    return plan && SIZE(plan) >= 3 ? plan : NULL;
}

static PyObject *emptied(Call *c, PyObject *value, int depth) {
    PyObject *entries[LARGEST_HAND];
    if (!as_tuple(value)) return cards_in(c, value) ? new_like(c, value, empty_tuple) : NULL;
    if (depth > 2 || SIZE(value) > LARGEST_HAND) return NULL;
    for (Py_ssize_t i = 0; i < SIZE(value); i++)
        if (!(entries[i] = emptied(c, ITEM(value, i), depth + 1))) return NULL;
    return tuple_of(c, entries, SIZE(value));
}

/* rules.shuffle_cards(state, target, rules.deck()) */
static PyObject *shuffle_cards(Call *c) {
    State state = as_state(c, c->args[1]);
    PyObject *chance = HOLD_FIELD(c, state, chance), *value;
    PyObject *plan = IS(chance, Chance) ? planned(c, names.clearings, c->args + 2, 1) : NULL;
    PyObject *after = plan && ITEM(plan, 0) == c->args[3] ? WITH(c, state, _trail, Py_None) : NULL;
    End side;
    for (Py_ssize_t i = 2; after && i < SIZE(plan); i++)
        if (!find_end(c, state, ITEM(plan, i), Py_None, &side) ||
            !(value = emptied(c, side.place, 0)) || !write_end(c, after, &side, value))
            return NULL;
    if (!after || !find_end(c, state, ITEM(plan, 1), Py_None, &side) || !IS(side.place, Pile))
        return NULL;
    PyObject *drawn = as_tuple(CALL_METHOD(c, chance, names.shuffle, c->args[3]));
    if (!drawn || SIZE(drawn) != 2) return NULL;
    set(after, state.shape->chance, ITEM(drawn, 1));
    return write_end(c, after, &side, ITEM(drawn, 0)) ? after : NULL;
}

/* rules.deal_cards(state, count, source, target), where nobody will read the events. */
static PyObject *deal_cards(Call *c) {
    State state = as_state(c, c->args[1]);
    if (PEEK_FIELD(state, _trail) != Py_None || PEEK_FIELD(state, _log) != Py_None) return NULL;
    PyObject *plan = planned(c, names.deals, c->args + 3, 2), *cards, *hands[LARGEST_HAND];
    Py_ssize_t seats, count;
    End source, target;
    if (!plan || !as_index(ITEM(plan, 2), LARGEST_HAND, &seats)) return NULL;
    if (!find_end(c, state, ITEM(plan, 0), Py_None, &source) || !IS(source.place, Pile)) return NULL;
    if (!find_end(c, state, ITEM(plan, 1), Py_None, &target) || !as_tuple(target.place)) return NULL;
    if (!(cards = unmarked_cards(c, source.place)) || SIZE(target.place) != seats) return NULL;
    if (!as_index(c->args[2], LARGEST_HAND, &count) || seats * count > SIZE(cards)) return NULL;
    for (Py_ssize_t i = 0; i < seats; i++)
        if (!(hands[i] = with_cards(c, ITEM(target.place, i), ITEMS(cards) + i * count, count, false)))
            return NULL;
    PyObject *rest = new_pile(c, part(c, cards, seats * count, SIZE(cards)));
    PyObject *after = rest ? copy_of(c, state.object, state.shape) : NULL;
    bool is_done = after && write_end(c, after, &source, rest) &&
                   write_end(c, after, &target, tuple_of(c, hands, seats));
    return is_done ? after : NULL;
}
