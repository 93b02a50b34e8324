/* The twins of engine/offers.py and of the sorting in description/action_table.py. */

#define LONGEST_OFFER 512

/* Listed actions in the order of their ids, each once. With `among`, all must be keys of that. */
static PyObject *sorted_offer(Call *c, PyObject *among) {
    PyObject *positions = attribute(c, c->args[0], names.positions), *sorted[LONGEST_OFFER];
    Py_ssize_t ranks[LONGEST_OFFER], count = 0, rank;
    if (c->count == 1 || c->count > LONGEST_OFFER) return NULL;
    for (PyObject *const *action = c->args + 1; action < c->args + c->count; action++) {
        if (!IS(*action, Action) || !as_number(entry(c, positions, *action), &rank)) return NULL;
        if (among && !entry(c, among, *action)) return NULL;
        Py_ssize_t at = count;
        while (at && ranks[at - 1] > rank) at--;
        if (at && ranks[at - 1] == rank) continue;
        for (Py_ssize_t i = count++; i > at; i--) {
            sorted[i] = sorted[i - 1];
            ranks[i] = ranks[i - 1];
        }
        sorted[at] = *action;
        ranks[at] = rank;
    }
    return tuple_of(c, sorted, count);
}

/* moves._offer(*offered) and moves._turn_offer(*offered) */
static PyObject *sort_offer(Call *c) { return sorted_offer(c, NULL); }

static PyObject *sort_turn_offer(Call *c) {
    PyObject *performers = attribute(c, c->args[0], names.performers);
    return performers ? sorted_offer(c, performers) : NULL;
}

/* offers.sorted(sort, offered, source) */
static PyObject *checked_offer(Call *c, PyObject *offers, PyObject *sort, PyObject *offered,
                               PyObject *source) {
    if (!sort || !offered) return NULL;
    if (PyList_CheckExact(offered) || PyTuple_CheckExact(offered)) {
        PyObject *offer = recalled(c, sort, PySequence_Fast_ITEMS(offered), Py_SIZE(offered));
        if (offer || !(offered = listed(c, offered))) return offer;
        Py_ssize_t actions = 0;
        while (actions < SIZE(offered) && IS(ITEM(offered, actions), Action)) actions++;
        if (actions == SIZE(offered)) return keep(c, PyObject_Call(sort, offered, NULL));
    }
    return CALL_METHOD(c, offers, names.sorted, sort, offered, source);
}

/* offers.of_decision(state, decision) */
static PyObject *of_decision(Call *c) {
    PyObject *offers = c->args[0], *decision = c->args[2];
    PyObject *rules = HOLD(c, offers, Offers, _rules), *moves = HOLD(c, offers, Offers, _moves);
    PyObject *cls = hold(c, (PyObject *)Py_TYPE(decision));
    Py_ssize_t players, seat;
    PyObject *sort = cls ? entry(c, attribute(c, moves, names.answer_offers), cls) : NULL;
    if (!sort) return NULL;
    if (!as_number(attribute(c, rules, names.players), &players)) return NULL;
    if (!as_index(attribute(c, decision, names.seat), players, &seat)) return NULL;
    PyObject *offered = CALL_METHOD(c, decision, names.legal_actions, rules, c->args[1]);
    if (!offered) return NULL;
    return checked_offer(c, offers, sort, offered, decision);
}
