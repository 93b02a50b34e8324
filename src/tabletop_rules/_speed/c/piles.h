/* The twins of components/piles.py.
 *
 * A trail tells by its tuple whether a rule has changed a place, so these share one only where
 * Python does.
 */

/* place.add(cards) */
static PyObject *add(Call *c) {
    Row row, added;
    bool is_read = read_row(c, c->args[1], &added, NULL) ||
                   (is_card(c->args[1]) && fill_row(&added, c->args + 1, 1));
    if (!is_read || !added.size || !read_row(c, c->args[0], &row, NULL)) return NULL;
    return add_row(&row, &added, false) ? place_of(c, &row) : NULL;
}

/* place.remove(card) */
static PyObject *remove_one(Call *c) {
    Row row;
    Marks losing = 0;
    if (!is_card(c->args[1]) || !read_row(c, c->args[0], &row, NULL)) return NULL;
    return remove_card(&row, c->args[1], 0, 0, &losing) ? place_of(c, &row) : NULL;
}

/* pile.top */
static PyObject *top(Call *c) {
    PyObject *cards = cards_in(c, c->args[0]);
    return cards && SIZE(cards) ? ITEM(cards, 0) : NULL;
}

/* pile.take(count) */
static PyObject *take(Call *c) {
    Row row, taken;
    Py_ssize_t count;
    if (!read_row(c, c->args[0], &row, NULL) || !as_index(c->args[1], row.size + 1, &count) || !count)
        return NULL;
    cut(&row, 0, count, &taken);
    PyObject *first = place_of(c, &taken);
    return first ? pair(c, first, place_of(c, &row)) : NULL;
}

/* pile.deal(seats, size) */
static PyObject *dealt(Call *c, PyObject *pile, PyObject *how_many, PyObject *how_large) {
    PyObject *cards = IS(pile, Pile) ? unmarked_cards(c, pile) : NULL, *hands[MOST_ENTRIES];
    Py_ssize_t seats, size;
    if (!cards || !as_index(how_many, MOST_ENTRIES, &seats)) return NULL;
    if (!as_index(how_large, MOST_CARDS, &size) || seats * size > SIZE(cards)) return NULL;
    for (Py_ssize_t i = 0; i < seats; i++)
        if (!(hands[i] = new_hand(c, ITEMS(cards) + i * size, size))) return NULL;
    PyObject *rest = new_pile(c, part(c, cards, seats * size, SIZE(cards)));
    return rest ? pair(c, tuple_of(c, hands, seats), rest) : NULL;
}

static PyObject *deal(Call *c) { return dealt(c, c->args[0], c->args[1], c->args[2]); }

/* place.kinds */
static PyObject *kinds(Call *c) {
    PyObject *cards = cards_in(c, c->args[0]), *found[MOST_ENTRIES];
    Py_ssize_t count = 0;
    for (Py_ssize_t i = 0; cards && i < SIZE(cards); i++) {
        PyObject *card = ITEM(cards, i);
        if (count && card == found[count - 1]) continue;
        Py_ssize_t first = position_among(found, count, card, 0);
        if (first == UNTOLD || !is_hashed_by_identity(card) || count == MOST_ENTRIES) return NULL;
        if (first == ABSENT) found[count++] = card;
    }
    return !cards || count == SIZE(cards) ? cards : tuple_of(c, found, count);
}

/* place.count(card) */
static PyObject *count_card(Call *c) {
    PyObject *cards = cards_in(c, c->args[0]);
    Py_ssize_t count = 0, at = -1;
    if (!cards) return NULL;
    while ((at = position(cards, c->args[1], at + 1)) >= 0) count++;
    return at == ABSENT ? number(c, count) : NULL;
}

/* Pile(cards) and Hand(cards) */
static PyObject *place_init(Call *c) {
    PyObject *given = c->count == 1 ? empty_tuple : c->args[1], *held = cards_in(c, given);
    PyObject *cards = c->count > 2 ? NULL : listed_cards(c, held ? held : given);
    if (IS(c->args[0], Hand)) cards = cards ? cards_in(c, new_hand(c, ITEMS(cards), SIZE(cards))) : NULL;
    else if (cards && held) cards = part(c, cards, 0, SIZE(cards));
    if (!cards) return NULL;
    SET(c->args[0], Pile, cards, cards);
    SET(c->args[0], Pile, _known, empty_tuple);
    return Py_None;
}

/* pile_of(cards, known) and hand_of(cards, known) */
static PyObject *pile_of(Call *c) { return new_place(c, false, c->args[0], c->args[1]); }

static PyObject *hand_of(Call *c) {
    Row row, hand;
    hand.size = 0;
    hand.is_hand = true;
    bool is_read = read_row(c, pile_of(c), &row, NULL);
    return is_read && add_row(&hand, &row, false) ? place_of(c, &hand) : NULL;
}
