/* The twins of components/chance.py, whose docstring defines each draw. */

#define SLOTTED 255 /* the most cards that we shuffle: each takes a byte for its slot */
#define LONGEST_TEXTS (BLOCK - 20) /* the rest is for the numbers, the colons and the padding */

static inline bool is_ascii(PyObject *text) {
    return text && PyUnicode_CheckExact(text) && PyUnicode_IS_COMPACT_ASCII(text);
}

static char *write_text(char *out, PyObject *text) {
    memcpy(out, PyUnicode_DATA(text), PyUnicode_GET_LENGTH(text));
    return out + PyUnicode_GET_LENGTH(text);
}

static char *write_number(char *out, Py_ssize_t number) {
    if (number > 9) out = write_number(out, number / 10);
    *out = (char)('0' + number % 10);
    return out + 1;
}

/* Begin to read shake_128(f"{len(stream)}:{stream}:{number}:{seed}".encode()). */
static bool hashed(Shake *shake, PyObject *seed, PyObject *stream, PyObject *number) {
    char key[BLOCK], *out = key;
    Py_ssize_t count;
    if (!is_ascii(seed) || !is_ascii(stream) || !as_index(number, LARGEST, &count)) return false;
    if (PyUnicode_GET_LENGTH(seed) + PyUnicode_GET_LENGTH(stream) > LONGEST_TEXTS) return false;
    out = write_number(out, PyUnicode_GET_LENGTH(stream));
    *out++ = ':';
    out = write_text(out, stream);
    *out++ = ':';
    out = write_number(out, count);
    *out++ = ':';
    out = write_text(out, seed);
    absorb(shake, key, out - key);
    return true;
}

/* The one of `choices` things that the next word picks. */
static inline Py_ssize_t pick(Shake *shake, Py_ssize_t choices) {
    uint64_t word = 0;
    for (int i = 0; i < 8; i++) word |= (uint64_t)next_byte(shake) << 8 * i;
    return (Py_ssize_t)(word % (uint64_t)choices);
}

static PyObject *shuffled_by(Call *c, PyObject *cards, Shake *shake) {
    Py_ssize_t count = SIZE(cards), size = 0;
    if (count > SLOTTED) return NULL;
    /* Step 1. A slot holds the number of its card from 1, or 0. */
    uint8_t wanted[SLOTTED], slots[256] = {0}, order[256];
    for (Py_ssize_t i = 0; i < count; i++) slots[wanted[i] = next_byte(shake)] = (uint8_t)(i + 1);
    for (int slot = 0; slot < 256; slot++) {
        order[size] = slots[slot];
        size += slots[slot] != 0;
    }
    /* Step 2. */
    for (Py_ssize_t i = 0; size < count; i++) {
        if (slots[wanted[i]] == i + 1) continue;
        Py_ssize_t at = pick(shake, size + 1);
        memmove(order + at + 1, order + at, size++ - at);
        order[at] = (uint8_t)(i + 1);
    }
    PyObject *pile = keep(c, PyTuple_New(count));
    for (Py_ssize_t i = 0; pile && i < count; i++) fill(pile, i, ITEMS(cards) + order[i] - 1, 1);
    return pile;
}

/* shuffled(cards, seed, stream, number) */
static PyObject *shuffled(Call *c) {
    PyObject *cards = listed(c, c->args[0]);
    Shake shake;
    if (!cards || !hashed(&shake, c->args[1], c->args[2], c->args[3])) return NULL;
    return shuffled_by(c, cards, &shake);
}

static PyObject *new_chance(Call *c, PyObject *seed, PyObject *used) {
    PyObject *chance = seed ? new_instance(c, known.Chance) : NULL;
    if (!chance) return NULL;
    SET(chance, Chance, _seed, seed);
    SET(chance, Chance, _script, Py_None);
    SET(chance, Chance, _used, used);
    return chance;
}

/* Begin the next draw of a chance that has no script, and give the chance after it. */
static PyObject *next_draw(Call *c, Shake *shake, PyObject *usual_stream) {
    PyObject *chance = c->args[0], *stream = only_keyword(c, names.stream, usual_stream);
    PyObject *seed = HOLD(c, chance, Chance, _seed), *used = HOLD(c, chance, Chance, _used);
    if (!seed || PEEK(chance, Chance, _script) != Py_None) return NULL;
    PyObject *counted = as_tuple(CALL(c, known.counted, used, stream));
    if (!counted || SIZE(counted) != 2 || !hashed(shake, seed, stream, ITEM(counted, 0)))
        return NULL;
    return new_chance(c, seed, ITEM(counted, 1));
}

/* chance.shuffle(cards, stream=...) */
static PyObject *shuffle(Call *c) {
    PyObject *given = c->args[1], *cards = as_tuple(HOLD(c, given, Deck, cards));
    Shake shake;
    if (!cards && !(cards = cards_in(c, given))) cards = listed_cards(c, given);
    PyObject *after = cards ? next_draw(c, &shake, known.SHUFFLES) : NULL;
    return after ? pair(c, new_pile(c, shuffled_by(c, cards, &shake)), after) : NULL;
}

/* chance.roll(dice, stream=...) */
static PyObject *roll(Call *c) {
    PyObject *dice = listed(c, c->args[1]), *shown[64];
    Shake shake;
    if (!dice || SIZE(dice) > (Py_ssize_t)Py_ARRAY_LENGTH(shown)) return NULL;
    PyObject *after = next_draw(c, &shake, known.ROLLS);
    if (!after) return NULL;
    for (Py_ssize_t i = 0; i < SIZE(dice); i++) {
        PyObject *faces = as_tuple(HOLD(c, ITEM(dice, i), Die, faces));
        if (!faces || !SIZE(faces)) return NULL;
        shown[i] = ITEM(faces, pick(&shake, SIZE(faces)));
    }
    return pair(c, tuple_of(c, shown, SIZE(dice)), after);
}
