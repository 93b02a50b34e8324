/* The twins of engine/referee.py, and of the calls of Game that lead straight there.
 *
 * No rule runs twice: once one has, what is unusual goes to the Python code for the next step.
 */

#define MOST_TASKS 32 /* after so many, Python goes on, and finds an endless chain */

/* A state of the referee's game, or the NULL state. */
static inline State of_this_game(Call *c, PyObject *referee, PyObject *value) {
    State none = {NULL, NULL};
    if (!value || (PyObject *)Py_TYPE(value) != PEEK(referee, Referee, _state_class)) return none;
    State state = as_state(c, value);
    PyObject *digest = PEEK(referee, Referee, _digest);
    return digest && PEEK_FIELD(state, _game) == digest ? state : none;
}

/* A state that has been settled, with what says who is to move. */
typedef struct {
    State state;
    PyObject *over, *agenda, *legal;
} Settled;

static inline bool read_settled(Call *c, PyObject *referee, PyObject *value, Settled *now) {
    now->state = of_this_game(c, referee, value);
    now->over = PEEK_FIELD(now->state, over);
    now->agenda = as_tuple(HOLD_FIELD(c, now->state, agenda));
    now->legal = as_tuple(HOLD_FIELD(c, now->state, _legal));
    return (now->over == Py_True || now->over == Py_False) && now->agenda && now->legal;
}

static PyObject *mover(Call *c, Settled *now) {
    if (now->over == Py_True) return Py_None;
    if (SIZE(now->agenda)) return attribute(c, ITEM(now->agenda, 0), names.seat);
    return HOLD_FIELD(c, now->state, turn);
}

static inline PyObject *without_head(Call *c, State state, PyObject *agenda) {
    return WITH(c, state, agenda, part(c, agenda, 1, SIZE(agenda)));
}

/* Note the legal actions of a state. */
static inline PyObject *offering(State state, PyObject *offer) {
    if (offer) set(state.object, state.shape->_legal, offer);
    return offer ? state.object : NULL;
}

static PyObject *turn_offer(Call *c, PyObject *referee, PyObject *state) {
    PyObject *offered = CALL(c, HOLD(c, referee, Referee, _legal_actions), state);
    PyObject *sort = HOLD(c, referee, Referee, _turn_offers);
    return checked_offer(c, HOLD(c, referee, Referee, offers), sort, offered, names.legal_actions);
}

static PyObject *run_task(Call *c, PyObject *rules, PyObject *task, PyObject *state) {
    if (!state) return NULL;
    PyObject *rule = HOLD(c, task, RuleCall, rule), *args = as_tuple(HOLD(c, task, RuleCall, args));
    bool is_plain = rule && args && HOLD(c, task, RuleCall, named) == empty_tuple;
    if (!is_plain || SIZE(args) > MOST_ARGUMENTS)
        return CALL_METHOD(c, task, names.run, rules, state);
    return call_spread(c, attribute(c, rules, rule), state, args);
}

static PyObject *settled(Call *c, PyObject *referee, PyObject *value, PyObject *source) {
    PyObject *rules = HOLD(c, referee, Referee, _rules);
    Py_ssize_t done = 0, players, turn;
    if (!rules || !as_number(PEEK(referee, Referee, _players), &players)) return NULL;
    for (; value && done < MOST_TASKS; done++) {
        State state = of_this_game(c, referee, value);
        PyObject *over = PEEK_FIELD(state, over), *agenda = as_tuple(HOLD_FIELD(c, state, agenda));
        if (!agenda) break;
        if (over == Py_True && !SIZE(agenda)) return offering(state, empty_tuple);
        if (over != Py_False) break;
        if (!SIZE(agenda)) {
            if (!as_index(PEEK_FIELD(state, turn), players, &turn)) break;
            return offering(state, turn_offer(c, referee, value));
        }
        PyObject *head = ITEM(agenda, 0);
        if (PyObject_TypeCheck(head, known.Task)) {
            value = run_task(c, rules, head, without_head(c, state, agenda));
            source = head;
            continue;
        }
        if (!PyObject_TypeCheck(head, known.Decision) || PyObject_TypeCheck(head, known.Group))
            break;
        PyObject *offers = HOLD(c, referee, Referee, offers);
        PyObject *offer = CALL_METHOD(c, offers, names.of_decision, value, head);
        if (offer != empty_tuple) return offering(state, offer);
        value = without_head(c, state, agenda);
    }
    if (!value || PyErr_Occurred()) return NULL;
    return CALL(c, twin_of(known.settle), referee, value, source, number(c, done));
}

/* referee._turn_closed(state, action, verb, turn) */
static PyObject *turn_closed(Call *c, PyObject *referee, PyObject *value, PyObject *action,
                             PyObject *verb, PyObject *turn) {
    State state = of_this_game(c, referee, value);
    PyObject *over = PEEK_FIELD(state, over), *agenda = as_tuple(HOLD_FIELD(c, state, agenda));
    if (!value || (!agenda && PyErr_Occurred())) return NULL;
    if (!agenda || over != Py_False || (verb == Py_None && SIZE(agenda)))
        return CALL_METHOD(c, referee, names._turn_closed, value, action, verb, turn);
    if (verb == Py_None) return value;
    if (!SIZE(agenda)) return CALL(c, HOLD(c, referee, Referee, _end_turn), value, verb);
    PyObject *task = CALL(c, known.end_turn, verb);
    if (!task) return NULL;
    return WITH(c, state, agenda, spliced(c, agenda, SIZE(agenda), SIZE(agenda), &task, 1));
}

static PyObject *performed(Call *c, PyObject *referee, PyObject *value, PyObject *action,
                           PyObject *seat) {
    Settled now;
    Py_ssize_t given, awaited;
    if (!seat || !IS(action, Action) || !read_settled(c, referee, value, &now)) return NULL;
    if (position(now.legal, action, 0) < 0) return NULL;
    if (seat != known.MOVER &&
        !(as_number(seat, &given) && as_number(mover(c, &now), &awaited) && given == awaited))
        return NULL;
    if (SIZE(now.agenda)) {
        PyObject *head = ITEM(now.agenda, 0), *rules = HOLD(c, referee, Referee, _rules);
        if (PyObject_TypeCheck(head, known.Group)) return NULL;
        value = without_head(c, now.state, now.agenda);
        return settled(c, referee, CALL_METHOD(c, head, names.apply, rules, value, action), head);
    }
    PyObject *performer = as_tuple(entry(c, HOLD(c, referee, Referee, _performers), action));
    if (!performer || SIZE(performer) != 3 || !as_tuple(ITEM(performer, 1))) return NULL;
    PyObject *turn = HOLD_FIELD(c, now.state, turn);
    if (!turn) return NULL;
    value = call_spread(c, ITEM(performer, 0), value, ITEM(performer, 1));
    value = turn_closed(c, referee, value, action, ITEM(performer, 2), turn);
    return settled(c, referee, value, names.end_turn);
}

/* referee.perform(state, action, seat) */
static PyObject *perform(Call *c) {
    return performed(c, c->args[0], c->args[1], c->args[2], c->args[3]);
}

/* referee.settle(state, source) */
static PyObject *settle(Call *c) { return settled(c, c->args[0], c->args[1], c->args[2]); }

/* referee.own(state) */
static PyObject *own(Call *c) {
    Settled now;
    return read_settled(c, c->args[0], c->args[1], &now) ? now.state.object : NULL;
}

static inline PyObject *referee_of_game(Call *c) { return HOLD(c, c->args[0], Game, _referee); }

/* game.start(seed) */
static PyObject *start(Call *c) {
    PyObject *referee = referee_of_game(c), *seed = c->args[1];
    State empty = of_this_game(c, referee, HOLD(c, referee, Referee, _empty));
    if (PEEK_FIELD(empty, _log) != Py_None) return NULL;
    if (PyLong_CheckExact(seed)) {
        if (!(seed = keep(c, PyObject_Str(seed)))) PyErr_Clear(); /* it has too many digits */
    } else if (!PyUnicode_CheckExact(seed)) {
        return NULL;
    }
    PyObject *state = WITH(c, empty, chance, new_chance(c, seed, empty_tuple));
    state = CALL_METHOD(c, HOLD(c, referee, Referee, _rules), names.set_up, state);
    return settled(c, referee, state, names.set_up);
}

/* game.apply(state, action, seat=...) */
static PyObject *apply(Call *c) {
    PyObject *seat = only_keyword(c, names.seat, known.MOVER);
    return performed(c, referee_of_game(c), c->args[1], c->args[2], seat);
}

/* game.legal_actions(state) */
static PyObject *legal_actions(Call *c) {
    State state = of_this_game(c, referee_of_game(c), c->args[1]);
    return as_tuple(HOLD_FIELD(c, state, _legal));
}

/* game.to_move(state) */
static PyObject *to_move(Call *c) {
    Settled now;
    return read_settled(c, referee_of_game(c), c->args[1], &now) ? mover(c, &now) : NULL;
}

/* game.is_over(state) */
static PyObject *is_over(Call *c) {
    Settled now;
    return read_settled(c, referee_of_game(c), c->args[1], &now) ? now.over : NULL;
}
