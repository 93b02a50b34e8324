/* The twins of engine/moving.py and engine/locations.py. */

enum { LOCATION, PIECE, FIELD, PATH, HOLDERS, SEERS, ALWAYS, MARKS_KEPT, FORGETS, TOP, END_SIZE };
enum { SOURCE = 1, TARGET, TRACKER, FIELDS, ROUTE_SIZE = 6 }; /* the items of Location.plan, and of a Route */

#define FLAG(test) ((test) ? Py_True : Py_False)

/* One end of a route. `top` is everyone where the top card shows, and else 0. */
typedef struct {
    PyObject *plan, *place, *face_up;
    Shape *shape; /* of the state or the piece that has the field */
    Py_ssize_t offset;
    Marks always, kept, forgets, top;
} End;

/* The state, or its piece that has the field of a location. */
static inline PyObject *field_owner(Call *c, State state, PyObject *plan) {
    if (ITEM(plan, PIECE) == Py_None) return state.object;
    PyObject *pieces = as_tuple(PEEK_FIELD(state, _pieces));
    Py_ssize_t at;
    return pieces && as_index(ITEM(plan, PIECE), SIZE(pieces), &at) ? hold(c, ITEM(pieces, at)) : NULL;
}

/* location.read(state) */
static bool find_end(Call *c, State state, PyObject *plan, End *side) {
    if (!as_tuple(side->plan = plan) || SIZE(plan) != END_SIZE) return false;
    PyObject *path = as_tuple(ITEM(plan, PATH)), *holders = as_tuple(ITEM(plan, HOLDERS));
    if (!path || !holders || SIZE(path) != SIZE(holders)) return false;
    PyObject *owner = field_owner(c, state, plan);
    side->shape = owner == state.object ? state.shape : shape_of(c, owner);
    if (!side->shape || !(side->offset = field_named(side->shape, ITEM(plan, FIELD)))) return false;
    PyObject *value = SLOT_AT(owner, side->offset);
    for (Py_ssize_t i = 0, at; value && i < SIZE(path); i++) {
        bool fits = (PyObject *)Py_TYPE(value) == ITEM(holders, i) && PyTuple_Check(value);
        value = fits && as_index(ITEM(path, i), SIZE(value), &at) ? ITEM(value, at) : NULL;
    }
    return (side->place = hold(c, value)) && as_marks(ITEM(plan, ALWAYS), &side->always) &&
           as_marks(ITEM(plan, MARKS_KEPT), &side->kept) &&
           as_marks(ITEM(plan, FORGETS), &side->forgets) && as_marks(ITEM(plan, TOP), &side->top);
}

/* Write a place into a state that has just been copied. */
static bool write_end(Call *c, State copy, End *side, PyObject *place) {
    PyObject *owner = place ? field_owner(c, copy, side->plan) : NULL, *path = ITEM(side->plan, PATH);
    if (side->shape != (owner == copy.object ? copy.shape : shape_of(c, owner))) return false;
    Py_ssize_t at = side->offset;
    PyObject *value = place;
    if (SIZE(path)) value = with_nested(c, hold(c, SLOT_AT(owner, at)), ITEMS(path), SIZE(path), place);
    if (value && owner != copy.object) {
        value = changed(c, owner, side->shape, at, value);
        value = with_nested(c, HOLD_FIELD(c, copy, _pieces), ITEMS(side->plan) + PIECE, 1, value);
        at = copy.shape->_pieces;
    }
    if (value) set(copy.object, at, value);
    return value != NULL;
}

/* location.seen_by(state) */
static bool seen_by(Call *c, End *side, PyObject *state, Marks *seers) {
    return as_marks(ITEM(side->plan, SEERS), seers) ||
           as_marks(CALL_METHOD(c, ITEM(side->plan, LOCATION), names.seen_by, state), seers);
}

/* A following.Leg, with those who see the faces at its source. `at` is ABSENT for named cards. */
typedef struct {
    End source, target;
    PyObject *cards;
    Py_ssize_t at;
    bool under;
    Marks watching, seers;
} Leg;

/* _chosen(place, given, at) */
static PyObject *chosen(Call *c, PyObject *place, PyObject *given, PyObject *from, Py_ssize_t *at) {
    PyObject *all = cards_in(c, place), *cards;
    Py_ssize_t count;
    if (!all || !as_index(from, SIZE(all) + 1, at)) return NULL;
    if (as_index(given, SIZE(all) - *at + 1, &count))
        return IS(place, Pile) ? part(c, all, *at, *at + count) : NULL;
    if (*at || given == place) return *at ? NULL : all;
    if (is_card(given)) cards = tuple_of(c, &given, 1);
    else if (!(cards = cards_in(c, given))) cards = listed_cards(c, given);
    if (!cards) return NULL;
    bool has_no_order = SIZE(cards) == 1 || (IS(given, Hand) && IS(place, Hand));
    bool is_all = has_no_order && SIZE(cards) == SIZE(all) &&
                  !memcmp(ITEMS(cards), ITEMS(all), SIZE(all) * sizeof all);
    *at = is_all ? 0 : ABSENT;
    return cards;
}

static inline void show_top(Row *row, End *side) {
    side->face_up = side->top && row->size ? row->cards[0] : Py_None;
    if (side->face_up != Py_None) row->marks[0] = side->top;
}

/* _carried(state, [leg]) */
static Py_NO_INLINE PyObject *carried(Call *c, State state, Leg *leg, Marks *losing) {
    Row from, to, moving;
    End *source = &leg->source, *target = &leg->target;
    *losing = 0;
    if (!read_row(c, source->place, &from, losing) || !read_row(c, target->place, &to, losing))
        return NULL;
    show_top(&from, source);
    show_top(&to, target);
    leg->under &= to.size > 0;
    if (leg->at == ABSENT) {
        if (!fill_row(&moving, ITEMS(leg->cards), SIZE(leg->cards))) return NULL;
        for (Py_ssize_t i = 0; i < moving.size; i++)
            if (!remove_card(&from, moving.cards[i], leg->watching, leg->seers, losing)) return NULL;
    } else {
        if (leg->at + SIZE(leg->cards) > from.size) return NULL;
        cut(&from, leg->at, SIZE(leg->cards), &moving);
    }
    if (moving.size && (knowers(&moving) || leg->watching & ~target->always)) {
        for (Py_ssize_t i = 0; i < moving.size; i++) moving.marks[i] |= leg->watching;
        Marks kept = moving.is_hand && !to.is_hand ? knowing_all(&moving, moving.size) : ~(Marks)0;
        *losing |= knowers(&moving) & (target->forgets | ~kept);
        for (Py_ssize_t i = 0; i < moving.size; i++) moving.marks[i] &= target->kept;
    }
    if (!add_row(&to, &moving, leg->under)) return NULL;
    show_top(&from, source);
    show_top(&to, target);
    State after = {copy_of(c, state.object, state.shape), state.shape};
    bool is_done = after.object && write_end(c, after, source, place_of(c, &from)) &&
                   write_end(c, after, target, place_of(c, &to));
    return is_done ? after.object : NULL;
}

/* tracker.linked(before, after, losing, (Follower.moved, leg)) */
static PyObject *linked(Call *c, PyObject *route, State before, State after, Marks losing, Leg *leg) {
    PyObject *trail = HOLD_FIELD(c, before, _trail), *at = Py_None, *watching, *step;
    if (!trail || (trail == Py_None && !losing)) return trail ? after.object : NULL;
    if (!(watching = number(c, leg->watching))) return NULL;
    if (leg->at != ABSENT && !(at = number(c, leg->at))) return NULL;
    End *from = &leg->source, *to = &leg->target;
    step = tuple_of(c, ROW(ITEM(from->plan, LOCATION), ITEM(to->plan, LOCATION), leg->cards, at,
                           FLAG(leg->under), watching, FLAG(IS(from->place, Hand)),
                           FLAG(IS(to->place, Hand)), from->face_up, to->face_up));
    if (!(step = pair(c, known.moved, tuple_as(c, known.Leg, step)))) return NULL;

    PyObject *previous = HOLD(c, trail, Trail, link), *seats = HOLD(c, previous, Link, seats);
    PyObject *last = HOLD(c, trail, Trail, after), *fields = as_tuple(ITEM(route, FIELDS)), *link;
    Marks followed;
    bool is_usual = as_marks(seats, &followed) && !(losing & ~followed) && last && fields;
    for (Py_ssize_t i = 0; is_usual && i < SIZE(fields); i++) {
        Py_ssize_t offset = field_named(before.shape, ITEM(fields, i));
        is_usual = offset && Py_IS_TYPE(last, Py_TYPE(before.object)) &&
                   SLOT_AT(last, offset) == SLOT_AT(before.object, offset);
    }
    if (!is_usual)
        return CALL_METHOD(c, ITEM(route, TRACKER), names.linked, before.object, after.object,
                           number(c, losing), step);
    if (!(last = WITH(c, after, _trail, Py_None))) return NULL;
    if (!(link = new_instance(c, known.Link)) || !(trail = new_instance(c, known.Trail))) return NULL;
    SET(link, Link, previous, previous);
    SET(link, Link, seats, seats);
    SET(link, Link, step, step);
    SET(link, Link, known, Py_None);
    SET(trail, Trail, link, link);
    SET(trail, Trail, after, last);
    SET(trail, Trail, tracker, ITEM(route, TRACKER));
    SET(trail, Trail, _learnt, Py_None);
    set(after.object, after.shape->_trail, trail);
    return after.object;
}

/* rules.move_cards(state, cards, source, target, at=..., under=...) */
static PyObject *move_cards(Call *c) {
    PyObject *at = zero, *under = Py_False;
    for (Py_ssize_t i = 0; c->keywords && i < SIZE(c->keywords); i++) {
        if (ITEM(c->keywords, i) == names.at) at = c->args[c->count + i];
        else if (ITEM(c->keywords, i) == names.under) under = c->args[c->count + i];
        else return NULL;
    }
    State state = as_state(c, c->args[1]);
    if (!state.object || !PyBool_Check(under)) return NULL;
    PyObject *route = recalled(c, attribute(c, c->args[0], names._tabletop_routes), c->args + 3, 2);
    if (!route || !PyTuple_Check(route) || SIZE(route) != ROUTE_SIZE) return NULL;
    Leg leg;
    Marks losing, seers;
    leg.under = under == Py_True;
    if (!find_end(c, state, ITEM(route, SOURCE), &leg.source)) return NULL;
    if (!find_end(c, state, ITEM(route, TARGET), &leg.target)) return NULL;
    if (!(leg.cards = chosen(c, leg.source.place, c->args[2], at, &leg.at))) return NULL;
    if (!seen_by(c, &leg.source, state.object, &leg.seers)) return NULL;
    leg.watching = leg.seers | leg.target.always;
    if (leg.target.top & ~leg.watching && SIZE(leg.cards) > 1 && IS(leg.source.place, Hand)) {
        PyObject *drawn = as_tuple(CALL(c, known.in_random_order, state.object, leg.cards));
        if (!drawn || SIZE(drawn) != 2 || !as_tuple(leg.cards = ITEM(drawn, 1))) return NULL;
        if (!(state = as_state(c, ITEM(drawn, 0))).object) return NULL;
        leg.at = ABSENT;
    }
    State after = {carried(c, state, &leg, &losing), state.shape};
    if (!after.object || !seen_by(c, &leg.target, after.object, &seers)) return NULL;
    if (seers & ~leg.watching) {
        leg.watching |= seers;
        if (!(after.object = carried(c, state, &leg, &losing))) return NULL;
    }
    Marks everyone = leg.target.always | leg.target.forgets | leg.target.kept;
    return linked(c, route, state, after, losing & everyone, &leg);
}

/* What a function of engine/moving.py has worked out for these places, if it is a tuple. */
static PyObject *planned(Call *c, PyObject *name, PyObject *const *places, Py_ssize_t count) {
    PyObject *plans = attribute(c, attribute(c, c->args[0], names._tabletop_mover), name);
    return as_tuple(recalled(c, plans, places, count));
}

static PyObject *emptied(Call *c, PyObject *value, int depth) {
    PyObject *entries[MOST_ENTRIES], *cards = peek_at_cards(value);
    if (cards) return IS(value, Hand) ? known.EMPTY_HAND : known.EMPTY_PILE;
    if (!as_tuple(value) || depth > 2 || SIZE(value) > MOST_ENTRIES) return NULL;
    for (Py_ssize_t i = 0; i < SIZE(value); i++)
        if (!(entries[i] = emptied(c, ITEM(value, i), depth + 1))) return NULL;
    return tuple_of(c, entries, SIZE(value));
}

/* rules.shuffle_cards(state, target, rules.deck()) */
static PyObject *shuffle_cards(Call *c) {
    State state = as_state(c, c->args[1]);
    PyObject *chance = HOLD_FIELD(c, state, chance), *value;
    PyObject *plan = IS(chance, Chance) ? planned(c, names.clearings, c->args + 2, 1) : NULL;
    if (!plan || SIZE(plan) < 2 || ITEM(plan, 0) != c->args[3]) return NULL;
    PyObject *after = WITH(c, state, _trail, Py_None);
    Py_ssize_t at = 0;
    for (Py_ssize_t i = SIZE(plan) - 1; after && i; i--) { /* the target comes last */
        if (!(at = field_named(state.shape, ITEM(plan, i)))) return NULL;
        if (!(value = emptied(c, hold(c, SLOT_AT(after, at)), 0))) return NULL;
        set(after, at, value);
    }
    if (!after || !IS(SLOT_AT(after, at), Pile)) return NULL;
    PyObject *drawn = as_tuple(CALL_METHOD(c, chance, names.shuffle, c->args[3]));
    if (!drawn || SIZE(drawn) != 2) return NULL;
    set(after, at, ITEM(drawn, 0));
    set(after, state.shape->chance, ITEM(drawn, 1));
    return after;
}

/* rules.deal_cards(state, count, source, target), to empty hands, where nobody learns a card. */
static PyObject *deal_cards(Call *c) {
    State state = as_state(c, c->args[1]);
    if (PEEK_FIELD(state, _trail) != Py_None || PEEK_FIELD(state, _log) != Py_None) return NULL;
    PyObject *plan = planned(c, names.deals, c->args + 3, 2);
    if (!plan || SIZE(plan) != 3) return NULL;
    Py_ssize_t from = field_named(state.shape, ITEM(plan, 0)), seats;
    Py_ssize_t to = field_named(state.shape, ITEM(plan, 1));
    PyObject *hands = from && to ? as_tuple(SLOT_AT(state.object, to)) : NULL;
    if (!hands || !as_number(ITEM(plan, 2), &seats) || seats != SIZE(hands)) return NULL;
    for (Py_ssize_t i = 0; i < seats; i++)
        if (PEEK(ITEM(hands, i), Hand, cards) != empty_tuple) return NULL;
    PyObject *both = dealt(c, SLOT_AT(state.object, from), ITEM(plan, 2), c->args[2]);
    PyObject *after = both ? changed(c, state.object, state.shape, to, ITEM(both, 0)) : NULL;
    if (after) set(after, from, ITEM(both, 1));
    return after;
}
