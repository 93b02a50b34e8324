/* len(place), bool(place), iter(place) and `card in place`, with no call of a Python method.
 *
 * They go into the C slots of Pile and Hand, whose methods stay as they are. Python works the slots
 * out afresh for a subclass, and whenever a method is assigned, so an override still counts.
 */

/* What the slots held: Python's own functions, which call the methods. */
static struct {
    lenfunc length;
    inquiry truth;
    getiterfunc iterator;
    objobjproc contains;
} by_method;

static Py_ssize_t place_length(PyObject *place) {
    PyObject *cards = peek_at_cards(place);
    return cards ? SIZE(cards) : by_method.length(place);
}

static int place_truth(PyObject *place) {
    PyObject *cards = peek_at_cards(place);
    return cards ? SIZE(cards) > 0 : by_method.truth(place);
}

static int place_contains(PyObject *place, PyObject *card) {
    PyObject *cards = peek_at_cards(place);
    Py_ssize_t at = cards ? position(cards, card, 0) : UNTOLD;
    return at == UNTOLD ? by_method.contains(place, card) : at != ABSENT;
}

static PyObject *place_iterator(PyObject *place) {
    Call c;
    begin(&c, NULL, 0, NULL);
    PyObject *cards = cards_in(&c, place);
    return end(&c, keep(&c, cards ? PyObject_GetIter(cards) : by_method.iterator(place)));
}

static bool take_over_operators(PyTypeObject *cls) {
    PySequenceMethods *sequence = cls->tp_as_sequence;
    if (!sequence || !sequence->sq_length || !sequence->sq_contains || !cls->tp_iter) return false;
    if (!cls->tp_as_number || !cls->tp_as_number->nb_bool) return false;
    if (!by_method.length) {
        by_method.length = sequence->sq_length;
        by_method.contains = sequence->sq_contains;
        by_method.truth = cls->tp_as_number->nb_bool;
        by_method.iterator = cls->tp_iter;
    }
    sequence->sq_length = place_length;
    sequence->sq_contains = place_contains;
    cls->tp_as_number->nb_bool = place_truth;
    cls->tp_iter = place_iterator;
    PyType_Modified(cls);
    return true;
}
