/* A pile or a hand, unpacked so that it can be changed: its cards, and the marks of who knows each.
 *
 * A Row is large, so a function that has one on its stack calls no rule.
 */

#define MOST_CARDS 512

typedef uint32_t Marks; /* a bit for each seat, as in components/marks.py */
typedef struct {
    bool is_hand;
    Py_ssize_t size;
    PyObject *cards[MOST_CARDS]; /* the call holds the tuples that they came from */
    Marks marks[MOST_CARDS];
} Row;

static inline bool is_card(PyObject *value) { return PyObject_TypeCheck(value, known.Card); }

static inline bool as_marks(PyObject *value, Marks *marks) {
    Py_ssize_t number = 0;
    bool is_number = as_number(value, &number);
    *marks = (Marks)number;
    return is_number;
}

/* place.cards, for a plain pile or hand. The two classes have the same slots. */
static inline PyObject *peek_at_cards(PyObject *place) {
    return IS(place, Pile) || IS(place, Hand) ? as_tuple(SLOT_AT(place, offsets.Pile_cards)) : NULL;
}

static inline PyObject *cards_in(Call *c, PyObject *place) { return hold(c, peek_at_cards(place)); }

/* The same, if nobody knows any. */
static inline PyObject *unmarked_cards(Call *c, PyObject *place) {
    PyObject *cards = cards_in(c, place);
    return cards && SLOT_AT(place, offsets.Pile__known) == empty_tuple ? cards : NULL;
}

/* Fill a row with cards that nobody knows. */
static inline bool fill_row(Row *row, PyObject *const *cards, Py_ssize_t count) {
    if (count > MOST_CARDS) return false;
    row->is_hand = false;
    row->size = count;
    memcpy(row->cards, cards, count * sizeof *cards);
    memset(row->marks, 0, count * sizeof *row->marks);
    return true;
}

/* A tuple or a list of nothing but cards, as a tuple. */
static PyObject *listed_cards(Call *c, PyObject *value) {
    PyObject *cards = listed(c, value);
    for (Py_ssize_t i = 0; cards && i < SIZE(cards); i++)
        if (!is_card(ITEM(cards, i))) return NULL;
    return cards;
}

/* Unpack a place. The marks of a watched shuffle are dropped, and its seats added to `watchers`.
 * Without that, they are unusual. */
static bool read_row(Call *c, PyObject *place, Row *row, Marks *watchers) {
    PyObject *cards = cards_in(c, place);
    PyObject *marks = cards ? as_tuple(SLOT_AT(place, offsets.Pile__known)) : NULL;
    if (!marks || (SIZE(marks) && SIZE(marks) != SIZE(cards))) return false;
    if (!fill_row(row, ITEMS(cards), SIZE(cards))) return false;
    row->is_hand = IS(place, Hand);
    for (Py_ssize_t i = 0; i < SIZE(marks); i++) {
        PyObject *mark = ITEM(marks, i);
        Marks seats;
        if (as_marks(mark, &row->marks[i])) continue;
        if (!watchers || !PyTuple_Check(mark) || SIZE(mark) != 4) return false;
        if (!as_marks(ITEM(mark, 3), &seats)) return false;
        *watchers |= seats;
    }
    return true;
}

/* The seats that know any of the cards, and those that know all of the first `count`. */
static inline Marks knowers(Row *row) {
    Marks found = 0;
    for (Py_ssize_t i = 0; i < row->size; i++) found |= row->marks[i];
    return found;
}

static inline Marks knowing_all(Row *row, Py_ssize_t count) {
    Marks found = ~(Marks)0;
    for (Py_ssize_t i = 0; i < count; i++) found &= row->marks[i];
    return found;
}

static PyObject *new_place(Call *c, bool is_hand, PyObject *cards, PyObject *marks) {
    PyObject *place = cards && marks ? new_instance(c, is_hand ? known.Hand : known.Pile) : NULL;
    if (!place) return NULL;
    SET(place, Pile, cards, cards);
    SET(place, Pile, _known, marks);
    return place;
}

static PyObject *new_pile(Call *c, PyObject *cards) { return new_place(c, false, cards, empty_tuple); }

static PyObject *marks_of(Call *c, Row *row) {
    if (!knowers(row)) return empty_tuple;
    PyObject *marks = keep(c, PyTuple_New(row->size)), *mark;
    for (Py_ssize_t i = 0; marks && i < row->size; i++) {
        if (!(mark = PyLong_FromLong((int32_t)row->marks[i]))) return NULL;
        PyTuple_SET_ITEM(marks, i, mark);
    }
    return marks;
}

static PyObject *place_of(Call *c, Row *row) {
    PyObject *cards = tuple_of(c, row->cards, row->size);
    return cards ? new_place(c, row->is_hand, cards, marks_of(c, row)) : NULL;
}

/* Make room for `count` cards at a position or, if it is negative, take so many out there. */
static inline void shift(Row *row, Py_ssize_t at, Py_ssize_t count) {
    Py_ssize_t from = at + Py_MAX(0, -count), rest = row->size - from;
    row->size += count;
    if (!rest) return;
    memmove(row->cards + from + count, row->cards + from, rest * sizeof *row->cards);
    memmove(row->marks + from + count, row->marks + from, rest * sizeof *row->marks);
}

/* Move some cards, with their marks, to a row of their own. */
static void cut(Row *row, Py_ssize_t at, Py_ssize_t count, Row *taken) {
    memcpy(taken->cards, row->cards + at, count * sizeof *row->cards);
    memcpy(taken->marks, row->marks + at, count * sizeof *row->marks);
    taken->size = count;
    taken->is_hand = row->is_hand;
    shift(row, at, -count);
}

/* Move each seat's marks in a hand to the first copies of a card, as in_hand_order does. */
static bool pack_marks(Row *row) {
    for (Py_ssize_t i = knowers(row) ? 0 : row->size; i < row->size; i++) {
        if (!equals_only_itself(row->cards[i])) return false;
        for (Py_ssize_t at = i; at && row->marks[at] && row->cards[at - 1] == row->cards[i]; at--) {
            Marks both = row->marks[at - 1] & row->marks[at];
            row->marks[at - 1] |= row->marks[at];
            row->marks[at] = both;
        }
    }
    return true;
}

/* The text that a card is sorted by. It is not held. `cls` is a class of card: the last one met. */
static inline PyObject *peek_at_order(PyObject *card, PyTypeObject **cls) {
    if (!Py_IS_TYPE(card, *cls) && !is_card(card)) return NULL;
    *cls = Py_TYPE(card);
    PyObject *order = SLOT_AT(card, offsets.Card__order);
    return order && PyUnicode_CheckExact(order) ? order : NULL;
}

/* one < other, for two such texts. */
static inline bool is_before(PyObject *one, PyObject *other) {
    if (one == other) return false;
    if (!PyUnicode_IS_COMPACT_ASCII(one) || !PyUnicode_IS_COMPACT_ASCII(other))
        return PyUnicode_Compare(one, other) < 0;
    Py_ssize_t length = PyUnicode_GET_LENGTH(one), rival = PyUnicode_GET_LENGTH(other);
    int sign = memcmp(PyUnicode_DATA(one), PyUnicode_DATA(other), Py_MIN(length, rival));
    return sign ? sign < 0 : length < rival;
}

/* Put cards on a pile or under it, or among those of a hand. */
static bool add_row(Row *row, Row *added, bool under) {
    if (row->size + added->size > MOST_CARDS) return false;
    /* Where one known card lies among sorted ones would hint at the others. */
    Marks kept = added->is_hand && !row->is_hand ? knowing_all(added, added->size) : ~(Marks)0;
    Py_ssize_t first = under ? row->size : 0;
    PyTypeObject *cls = known.Card;
    if (!row->is_hand) shift(row, first, added->size);
    for (Py_ssize_t i = 0; i < added->size; i++) {
        Py_ssize_t at = first + i;
        if (row->is_hand) { /* as bisect.insort does */
            PyObject *order = peek_at_order(added->cards[i], &cls), *other;
            if (!order) return false;
            for (Py_ssize_t low = 0, high = at = row->size; low < high; at = low) {
                Py_ssize_t middle = (low + high) / 2;
                if (!(other = peek_at_order(row->cards[middle], &cls))) return false;
                if (is_before(order, other)) high = middle;
                else low = middle + 1;
            }
            shift(row, at, 1);
        }
        row->cards[at] = added->cards[i];
        row->marks[at] = added->marks[i] & kept;
    }
    return !row->is_hand || pack_marks(row);
}

/* Take out the first copy of a card. Those who are not `watching` lose track, and are added to
 * `losing`. To tell where it lay in a pile, a seat must be among the `seers` or know all above. */
static bool remove_card(Row *row, PyObject *card, Marks watching, Marks seers, Marks *losing) {
    Py_ssize_t at = position_among(row->cards, row->size, card, 0);
    if (at < 0) return false;
    if (!row->is_hand) watching &= seers | knowing_all(row, at + 1);
    Marks lost = knowers(row) & ~watching;
    for (Py_ssize_t i = 0; lost && i < row->size; i++)
        if (!row->is_hand || !i || row->cards[i] != row->cards[i - 1]) row->marks[i] &= watching;
    *losing |= lost;
    shift(row, at, -1);
    return !lost || !row->is_hand || pack_marks(row);
}

/* A hand of these cards, which nobody knows. */
static Py_NO_INLINE PyObject *new_hand(Call *c, PyObject *const *cards, Py_ssize_t count) {
    Row row, hand;
    hand.size = 0;
    hand.is_hand = true;
    return fill_row(&row, cards, count) && add_row(&hand, &row, false) ? place_of(c, &hand) : NULL;
}
