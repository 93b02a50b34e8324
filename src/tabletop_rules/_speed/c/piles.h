/* The twins of components/piles.py, for piles and hands of which no seat has been shown a card. */

#define LARGEST_HAND 64 /* Python sorts a larger one faster than we would */

static inline PyObject *peek_at_cards(PyObject *place) {
    return as_tuple(IS(place, Pile) ? PEEK(place, Pile, cards) : PEEK(place, Hand, cards));
}

/* place.cards, for a plain pile or hand, whoever knows them. */
static inline PyObject *cards_in(Call *c, PyObject *place) {
    return hold(c, peek_at_cards(place));
}

/* The same, if nobody knows any. */
static inline PyObject *unmarked_cards(Call *c, PyObject *place) {
    PyObject *cards = cards_in(c, place);
    if (!cards) return NULL;
    Py_ssize_t marks = IS(place, Pile) ? offsets.Pile__known : offsets.Hand__known;
    return SLOT_AT(place, marks) == empty_tuple ? cards : NULL;
}

static inline bool is_card(PyObject *value) { return PyObject_TypeCheck(value, known.Card); }

/* A tuple or a list of nothing but cards, as a tuple. */
static PyObject *listed_cards(Call *c, PyObject *value) {
    PyObject *cards = listed(c, value);
    for (Py_ssize_t i = 0; cards && i < SIZE(cards); i++)
        if (!is_card(ITEM(cards, i))) return NULL;
    return cards;
}

static PyObject *new_pile(Call *c, PyObject *cards) {
    PyObject *pile = cards ? new_instance(c, known.Pile) : NULL;
    if (!pile) return NULL;
    SET(pile, Pile, cards, cards);
    SET(pile, Pile, _known, empty_tuple);
    return pile;
}

static PyObject *new_hand(Call *c, PyObject *sorted_cards) {
    PyObject *hand = sorted_cards ? new_instance(c, known.Hand) : NULL;
    if (!hand) return NULL;
    SET(hand, Hand, cards, sorted_cards);
    SET(hand, Hand, _known, empty_tuple);
    return hand;
}

/* A place of the same class as another. */
static inline PyObject *new_like(Call *c, PyObject *place, PyObject *cards) {
    return IS(place, Pile) ? new_pile(c, cards) : new_hand(c, cards);
}

/* The text that a card is sorted by. */
static inline PyObject *order_of(Call *c, PyObject *card) {
    Shape *shape = peek_at_shape(c, Py_TYPE(card));
    PyObject *order = shape && shape->order ? SLOT_AT(card, shape->order) : NULL;
    return order && PyUnicode_CheckExact(order) ? hold(c, order) : NULL;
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

/* tuple(sorted(cards, key=by_order)), by insertion, which keeps equal cards in their order. */
static PyObject *in_order(Call *c, PyObject *const *cards, Py_ssize_t count) {
    PyObject *sorted[LARGEST_HAND], *orders[LARGEST_HAND];
    if (count > LARGEST_HAND) return NULL;
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *order = order_of(c, cards[i]);
        if (!order) return NULL;
        Py_ssize_t at = i;
        for (; at && is_before(order, orders[at - 1]); at--) {
            sorted[at] = sorted[at - 1];
            orders[at] = orders[at - 1];
        }
        sorted[at] = cards[i];
        orders[at] = order;
    }
    return tuple_of(c, sorted, count);
}

static PyObject *new_unsorted_hand(Call *c, PyObject *cards) {
    return cards ? new_hand(c, in_order(c, ITEMS(cards), SIZE(cards))) : NULL;
}

/* As bisect.insort does. */
static PyObject *inserted(Call *c, PyObject *cards, PyObject *card) {
    PyObject *order = order_of(c, card), *other;
    Py_ssize_t low = 0, high = SIZE(cards);
    if (!order) return NULL;
    while (low < high) {
        Py_ssize_t middle = (low + high) / 2;
        if (!(other = order_of(c, ITEM(cards, middle)))) return NULL;
        if (is_before(order, other)) high = middle;
        else low = middle + 1;
    }
    return spliced(c, cards, low, low, &card, 1);
}

/* A pile with cards on top or under it, or a hand with cards among its own. */
static PyObject *with_cards(Call *c, PyObject *place, PyObject *const *added, Py_ssize_t count,
                            bool under) {
    PyObject *cards = unmarked_cards(c, place);
    if (!cards) return NULL;
    Py_ssize_t at = under ? SIZE(cards) : 0;
    if (IS(place, Pile)) return new_pile(c, spliced(c, cards, at, at, added, count));
    if (count == 1) return new_hand(c, inserted(c, cards, added[0]));
    return new_unsorted_hand(c, spliced(c, cards, SIZE(cards), SIZE(cards), added, count));
}

/* A pile or a hand less the first copy of each of these cards. */
static PyObject *without_cards(Call *c, PyObject *place, PyObject *const *gone, Py_ssize_t count) {
    PyObject *cards = unmarked_cards(c, place);
    for (Py_ssize_t i = 0; cards && i < count; i++) {
        Py_ssize_t at = is_card(gone[i]) ? position(cards, gone[i], 0) : ABSENT;
        cards = at < 0 ? NULL : spliced(c, cards, at, at + 1, NULL, 0);
    }
    return new_like(c, place, cards);
}

/* place.add(cards), for a card or for the cards of another place. */
static PyObject *add(Call *c) {
    if (is_card(c->args[1])) return with_cards(c, c->args[0], c->args + 1, 1, false);
    PyObject *cards = unmarked_cards(c, c->args[1]);
    return cards ? with_cards(c, c->args[0], ITEMS(cards), SIZE(cards), false) : NULL;
}

static PyObject *pile_add(Call *c) { return IS(c->args[0], Pile) ? add(c) : NULL; }
static PyObject *hand_add(Call *c) { return IS(c->args[0], Hand) ? add(c) : NULL; }

static PyObject *pile_remove(Call *c) {
    return IS(c->args[0], Pile) ? without_cards(c, c->args[0], c->args + 1, 1) : NULL;
}

static PyObject *hand_remove(Call *c) {
    return IS(c->args[0], Hand) ? without_cards(c, c->args[0], c->args + 1, 1) : NULL;
}

/* pile.top */
static PyObject *top(Call *c) {
    PyObject *cards = cards_in(c, c->args[0]);
    return cards && SIZE(cards) ? ITEM(cards, 0) : NULL;
}

/* pile.take(count) */
static PyObject *take(Call *c) {
    PyObject *cards = unmarked_cards(c, c->args[0]);
    Py_ssize_t count;
    if (!cards || !as_index(c->args[1], SIZE(cards) + 1, &count)) return NULL;
    PyObject *taken = new_pile(c, part(c, cards, 0, count));
    return taken ? pair(c, taken, new_pile(c, part(c, cards, count, SIZE(cards)))) : NULL;
}

/* pile.deal(seats, size) */
static PyObject *deal(Call *c) {
    PyObject *cards = unmarked_cards(c, c->args[0]), *hands[LARGEST_HAND];
    Py_ssize_t seats, size;
    if (!cards || !as_index(c->args[1], Py_ARRAY_LENGTH(hands), &seats)) return NULL;
    if (!as_index(c->args[2], LARGEST_HAND, &size) || seats * size > SIZE(cards)) return NULL;
    for (Py_ssize_t seat = 0; seat < seats; seat++)
        if (!(hands[seat] = new_hand(c, in_order(c, ITEMS(cards) + seat * size, size))))
            return NULL;
    PyObject *rest = new_pile(c, part(c, cards, seats * size, SIZE(cards)));
    return rest ? pair(c, tuple_of(c, hands, seats), rest) : NULL;
}

/* place.kinds */
static PyObject *kinds(Call *c) {
    PyObject *cards = cards_in(c, c->args[0]), *found[LARGEST_HAND];
    Py_ssize_t count = 0;
    if (!cards || SIZE(cards) > LARGEST_HAND) return NULL;
    for (Py_ssize_t i = 0; i < SIZE(cards); i++) {
        Py_ssize_t first = position(cards, ITEM(cards, i), 0);
        if (first < 0 || !is_hashed_by_identity(ITEM(cards, i))) return NULL;
        if (first == i) found[count++] = ITEM(cards, i);
    }
    return count == SIZE(cards) ? cards : tuple_of(c, found, count);
}

/* place.count(card) */
static PyObject *count_card(Call *c) {
    PyObject *cards = cards_in(c, c->args[0]);
    Py_ssize_t count = 0, at = -1;
    if (!cards) return NULL;
    while ((at = position(cards, c->args[1], at + 1)) >= 0) count++;
    return at == ABSENT ? keep(c, PyLong_FromSsize_t(count)) : NULL;
}

/* Pile(cards) and Hand(cards) */
static PyObject *given_cards(Call *c) {
    return c->count == 1 ? empty_tuple : c->count == 2 ? listed_cards(c, c->args[1]) : NULL;
}

static PyObject *pile_init(Call *c) {
    PyObject *cards = given_cards(c);
    if (!cards || !IS(c->args[0], Pile)) return NULL;
    SET(c->args[0], Pile, cards, cards);
    SET(c->args[0], Pile, _known, empty_tuple);
    return Py_None;
}

static PyObject *hand_init(Call *c) {
    PyObject *cards = given_cards(c);
    cards = cards ? in_order(c, ITEMS(cards), SIZE(cards)) : NULL;
    if (!cards || !IS(c->args[0], Hand)) return NULL;
    SET(c->args[0], Hand, cards, cards);
    SET(c->args[0], Hand, _known, empty_tuple);
    return Py_None;
}

/* pile_of(cards, known) and hand_of(cards, known) */
static PyObject *pile_of(Call *c) {
    return c->args[1] == empty_tuple ? new_pile(c, c->args[0]) : NULL;
}

static PyObject *hand_of(Call *c) {
    return c->args[1] == empty_tuple ? new_unsorted_hand(c, as_tuple(c->args[0])) : NULL;
}
