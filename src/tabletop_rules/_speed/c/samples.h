/* The twins of engine/sampling/gaps.py. */

#define MOST_KINDS 256

/* What is left of the deck, and how many unseen cards look how. */
typedef struct {
    PyObject *kinds, *gaps;
    Py_ssize_t left[MOST_KINDS];
} Tally;

static bool add_gaps(Call *c, Tally *tally, PyObject *look, Py_ssize_t count) {
    Py_ssize_t before = 0;
    as_number(entry(c, tally->gaps, look), &before);
    PyObject *after = PyErr_Occurred() ? NULL : number(c, before + count);
    return after && PyDict_SetItem(tally->gaps, look, after) == 0;
}

static bool tally_cards(Call *c, Tally *tally, PyObject *value, int depth) {
    if (value == known.HIDDEN) return true;
    if (as_tuple(value) || is_grid(value)) {
        for (Py_ssize_t i = 0; i < SIZE(value); i++)
            if (depth > DEEPEST_FIELD || !tally_cards(c, tally, ITEM(value, i), depth + 1))
                return false;
        return true;
    }
    PyObject *cards = cards_in(c, value);
    if (!cards) return false;
    Py_ssize_t blanks = 0, size = SIZE(cards);
    if (size && ITEM(cards, size - 1) == known.BLANK)
        for (Py_ssize_t i = 0; i < size; i++) blanks += ITEM(cards, i) == known.BLANK;
    if (blanks && !add_gaps(c, tally, known.BLANK, blanks)) return false;
    for (Py_ssize_t i = 0; i < size; i++) {
        PyObject *card = ITEM(cards, i);
        if (blanks && card == known.BLANK) continue;
        if (Py_IS_TYPE(card, Py_TYPE(known.BLANK))) {
            if (!add_gaps(c, tally, card, 1)) return false;
            continue;
        }
        Py_ssize_t kind = position(tally->kinds, card, 0);
        if (kind < 0 || tally->left[kind]-- <= 0) return false;
    }
    return true;
}

/* tally(counts, values). */
static PyObject *tally_unseen(Call *c) {
    PyObject *values = listed(c, c->args[1]), *unseen;
    Tally tally;
    if (!values || !PyDict_CheckExact(c->args[0])) return NULL;
    if (!(tally.kinds = keep(c, PySequence_Tuple(c->args[0])))) return NULL;
    if (!(tally.gaps = keep(c, PyDict_New())) || SIZE(tally.kinds) > MOST_KINDS) return NULL;
    for (Py_ssize_t i = 0; i < SIZE(tally.kinds); i++)
        if (!as_number(PyDict_GetItemWithError(c->args[0], ITEM(tally.kinds, i)), &tally.left[i]))
            return NULL;
    if (!tally_cards(c, &tally, values, 0)) return NULL;
    PyObject *left[MOST_CARDS];
    Py_ssize_t count = 0;
    for (Py_ssize_t i = 0; i < SIZE(tally.kinds); i++) {
        if (count + tally.left[i] > MOST_CARDS) return NULL;
        for (Py_ssize_t copy = 0; copy < tally.left[i]; copy++) left[count++] = ITEM(tally.kinds, i);
    }
    if (!(unseen = keep(c, PyList_New(count)))) return NULL;
    while (count--) PyList_SET_ITEM(unseen, count, Py_NewRef(left[count]));
    return pair(c, unseen, tally.gaps);
}

/* filled(place, supply). The supply has been counted, so nothing is unusual once it is in use. */
static PyObject *fill_gaps(Call *c) {
    PyObject *place = c->args[0], *supply = c->args[1], *cards = cards_in(c, place);
    PyObject *marks = IS(place, Pile) ? HOLD(c, place, Pile, _known) : HOLD(c, place, Hand, _known);
    PyObject *dealt[MOST_CARDS], *look = NULL, *source = NULL;
    if (!cards || !marks || !PyDict_CheckExact(supply) || SIZE(cards) > MOST_CARDS) return NULL;
    for (Py_ssize_t i = 0; i < SIZE(cards); i++) {
        if (ITEM(cards, i) != look) source = entry(c, supply, look = ITEM(cards, i));
        if (source ? !PyIter_Check(source) : PyErr_Occurred() != NULL) return NULL;
        if (!(dealt[i] = source ? keep(c, PyIter_Next(source)) : look)) return NULL;
    }
    cards = tuple_of(c, dealt, SIZE(cards));
    return IS(place, Pile) ? new_place(c, false, cards, marks) : CALL(c, known.hand_of, cards, marks);
}
