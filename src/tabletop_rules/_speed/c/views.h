/* The twins of Game.view and engine/masking.py. They keep the secrets, so when in doubt, give up.
 *
 * They hide piles and hands of which no seat has been shown a card. A table with any other goes to
 * Python.
 */

enum { NAME, MASK, WHO_SEES, BACKS_SHOWN, BACKS, RULE_SIZE }; /* the items of a masking.FieldMask */
enum { NOBODY, OWNER, EVERYONE };                          /* who sees the faces */
enum { NO_BACK, TOP_BACK, ALL_BACKS };                     /* which backs the others see */

#define DEEPEST_FIELD 3

/* Whether a place, or a tuple of them, has no marks of who knows what. */
static bool is_unmarked(PyObject *value, int depth) {
    if (peek_at_cards(value)) return SLOT_AT(value, offsets.Pile__known) == empty_tuple;
    if (!as_tuple(value) && !is_grid(value)) return false;
    for (Py_ssize_t i = 0; i < SIZE(value); i++)
        if (depth == DEEPEST_FIELD || !is_unmarked(ITEM(value, i), depth + 1)) return false;
    return true;
}

static PyObject *face_down(Call *c, PyObject *place, Py_ssize_t backs_shown, PyObject *backs) {
    PyObject *cards = unmarked_cards(c, place);
    if (!cards) return NULL;
    if (backs_shown == NO_BACK || !SIZE(cards) || (backs_shown == TOP_BACK && !IS(place, Pile))) {
        PyObject *size = number(c, SIZE(cards));
        return CALL(c, known.blanks, hold(c, (PyObject *)Py_TYPE(place)), size);
    }
    PyObject *seen = keep(c, PyList_New(0));
    for (Py_ssize_t i = 0; seen && i < SIZE(cards); i++) {
        PyObject *look =
            backs_shown == ALL_BACKS || !i ? entry(c, backs, ITEM(cards, i)) : known.BLANK;
        if (!look || PyList_Append(seen, look) < 0) return NULL;
    }
    seen = seen ? listed(c, seen) : NULL;
    /* A hand is sorted again, or its order would hint at the faces. */
    return IS(place, Pile) || !seen ? new_pile(c, seen) : new_hand(c, ITEMS(seen), SIZE(seen));
}

/* What a seat sees of a field that holds cards. `seat` is -1 for a spectator. */
static PyObject *masked(Call *c, PyObject *rule, PyObject *value, Py_ssize_t seat) {
    PyObject *seen[MOST_ENTRIES];
    Py_ssize_t seers, shown;
    if (!as_number(ITEM(rule, WHO_SEES), &seers) || !as_number(ITEM(rule, BACKS_SHOWN), &shown))
        return NULL;
    if (seers == EVERYONE) return is_unmarked(value, 0) ? value : NULL;
    if (!as_tuple(value))
        return seers == NOBODY ? face_down(c, value, shown, ITEM(rule, BACKS)) : NULL;
    if (SIZE(value) > MOST_ENTRIES) return NULL;
    for (Py_ssize_t i = 0; i < SIZE(value); i++) {
        PyObject *place = ITEM(value, i);
        if (seers == OWNER && i == seat) seen[i] = is_unmarked(place, 0) ? place : NULL;
        else seen[i] = face_down(c, place, shown, ITEM(rule, BACKS));
        if (!seen[i]) return NULL;
    }
    return tuple_of(c, seen, SIZE(value));
}

/* masker.table(state, seat), or NULL if a field is unusual. `seat` is -1 for a spectator. */
static PyObject *usual_table(Call *c, PyObject *masker, State state, Py_ssize_t seat) {
    PyObject *rules = as_tuple(HOLD(c, masker, Masker, _of_state));
    if (!rules || PEEK(masker, Masker, _only_state) != Py_True) return NULL;
    if (PEEK_FIELD(state, _trail) != Py_None) return NULL;
    PyObject *table = WITH(c, state, chance, known.HIDDEN);
    if (!table) return NULL;
    set(table, state.shape->_game, empty_text);
    for (Py_ssize_t i = 0; i < SIZE(rules); i++) {
        PyObject *rule = ITEM(rules, i);
        if (!PyTuple_Check(rule) || SIZE(rule) != RULE_SIZE) return NULL;
        Py_ssize_t offset = field_named(state.shape, ITEM(rule, NAME));
        PyObject *value = offset ? hold(c, SLOT_AT(state.object, offset)) : NULL;
        PyObject *seen = value ? masked(c, rule, value, seat) : NULL;
        if (!seen) return NULL;
        set(table, offset, seen);
    }
    return table;
}

/* tuple(rules.name(state)) */
static PyObject *asked(Call *c, PyObject *rules, PyObject *name, PyObject *state) {
    PyObject *answer = CALL_METHOD(c, rules, name, state);
    /* For what is no sequence, Python asks again, and names the rule. */
    return answer && Py_TYPE(answer)->tp_iter ? keep(c, PySequence_Tuple(answer)) : NULL;
}

/* game.view(state, seat) */
static PyObject *view(Call *c) {
    PyObject *game = c->args[0], *state = c->args[1], *seat = c->args[2];
    PyObject *referee = referee_of_game(c), *rules = HOLD(c, game, Game, rules);
    PyObject *offers = HOLD(c, referee, Referee, offers),
             *digest = HOLD(c, referee, Referee, _digest);
    Settled now;
    Py_ssize_t players, viewer = -1, awaited = -1;
    if (!read_settled(c, referee, state, &now) ||
        !as_number(HOLD(c, game, Game, players), &players))
        return NULL;
    if (!digest || (seat != Py_None && !as_index(seat, players, &viewer))) return NULL;
    PyObject *to_move = mover(c, &now);
    if (to_move != Py_None && !as_index(to_move, players, &awaited)) return NULL;

    PyObject *fields = attribute(c, HOLD(c, game, Game, _description), names.fields);
    PyObject *owners = attribute(c, fields, names.piece_owners);
    PyObject *has_several = owners ? HOLD(c, offers, Offers, has_several) : NULL;
    if (!has_several) return NULL;
    PyObject *legal = viewer == awaited ? now.legal
                      : has_several == Py_False
                          ? empty_tuple
                          : CALL_METHOD(c, offers, names.of_seat, state, seat);
    PyObject *scores = legal ? asked(c, rules, names.scores, state) : NULL;
    if (!scores) return NULL;
    PyObject *winners = now.over == Py_True ? asked(c, rules, names.winners, state) : empty_tuple;
    if (!winners) return NULL;
    PyObject *masker = HOLD(c, game, Game, _masker);
    PyObject *table = usual_table(c, masker, now.state, viewer);
    if (!table && !PyErr_Occurred()) table = CALL_METHOD(c, masker, names.table, state, seat);
    PyObject *result = table ? new_instance(c, known.View) : NULL;
    if (!result) return NULL;
    SET(result, View, seat, seat);
    SET(result, View, to_move, to_move);
    SET(result, View, legal_actions, legal);
    SET(result, View, scores, scores);
    SET(result, View, winners, winners);
    SET(result, View, table, table);
    SET(result, View, _game, digest);
    SET(result, View, _piece_owners, owners);
    return result;
}
