/* What the C code knows of the Python code: classes, their slots, constants and names.
 *
 * engine/acceleration.py hands them over once. Nothing here belongs to one game.
 *
 * Each list below is a macro that applies another, X, to each entry. So one list both declares
 * and fills in: `X(Pile)` gives `known.Pile`, `X(Pile, _known)` gives `offsets.Pile__known`, and
 * `X(seat)` gives the text `names.seat`.
 */

#define CLASSES(X)                                                                              \
    X(Action) X(Card) X(Cell) X(Chance) X(Decision) X(Deck) X(Die) X(Game) X(Group) X(Hand)     \
    X(Link) X(Masker) X(Offers) X(Pile) X(Referee) X(RuleCall) X(Task) X(Trail) X(View)

/* Those whose instances the C code makes, slot by slot. SLOTS lists every slot that they have. */
#define BUILT(X) X(Chance) X(Hand) X(Link) X(Pile) X(Trail) X(View)

#define CONSTANTS(X)                                                                            \
    X(BLANK) X(Grid) X(HIDDEN) X(MOVER) X(Leg) X(ROLLS) X(SHUFFLES) X(blanks)                   \
    X(EMPTY_HAND) X(EMPTY_PILE)                                                                 \
    X(copied_fields) X(counted) X(end_turn) X(hand_of) X(in_random_order) X(moved) X(settle)

#define SLOTS(X)                                                                                \
    X(Chance, _script) X(Chance, _seed) X(Chance, _used)                                        \
    X(Card, _order) X(Deck, cards) X(Die, faces)                                                \
    X(Game, _description) X(Game, _masker) X(Game, _referee) X(Game, players) X(Game, rules)    \
    X(Hand, _known) X(Hand, cards) X(Pile, _known) X(Pile, cards)                               \
    X(Masker, _of_state) X(Masker, _only_state)                                                 \
    X(Offers, _rules) X(Offers, _moves) X(Offers, has_several)                                  \
    X(Referee, _digest) X(Referee, _empty) X(Referee, _performers) X(Referee, _players)         \
    X(Referee, _rules) X(Referee, _state_class) X(Referee, _turn_offers) X(Referee, offers)     \
    X(Referee, _end_turn) X(Referee, _legal_actions)                                            \
    X(RuleCall, args) X(RuleCall, named) X(RuleCall, rule)                                      \
    X(Link, known) X(Link, previous) X(Link, seats) X(Link, step)                               \
    X(Trail, _learnt) X(Trail, after) X(Trail, link) X(Trail, tracker)                          \
    X(View, _game) X(View, _piece_owners) X(View, legal_actions)                                \
    X(View, scores) X(View, seat) X(View, table) X(View, to_move) X(View, winners)

#define NAMES(X)                                                                                \
    X(_tabletop_routes) X(_turn_closed) X(answer_offers) X(apply) X(fields)                     \
    X(legal_actions) X(of_decision) X(of_seat) X(performers) X(piece_owners)                    \
    X(players) X(positions) X(run) X(scores) X(seat) X(set_up) X(sorted) X(stream) X(table)     \
    X(_tabletop_mover) X(clearings) X(deals) X(end_turn) X(shuffle) X(under) X(winners)        \
    X(_indices) X(at) X(linked) X(seen_by)

#define A_CLASS(each) PyTypeObject *each;
#define AN_OBJECT(each) PyObject *each;
#define AN_OFFSET(cls, slot) Py_ssize_t cls##_##slot;

static struct { CLASSES(A_CLASS) CONSTANTS(AN_OBJECT) } known;
static struct { SLOTS(AN_OFFSET) } offsets;
static struct { NAMES(AN_OBJECT) } names;
static PyObject *empty_tuple, *empty_text, *zero;
static bool is_connected;

#define SLOT_AT(object, offset) (*(PyObject **)((char *)(object) + (offset)))
#define IS(object, cls) ((object) && Py_IS_TYPE(object, known.cls))

/* object.slot, held by the call. It is NULL unless the object has exactly that class, and the slot
 * is set. */
#define HOLD(c, object, cls, slot) hold(c, PEEK(object, cls, slot))

/* The same, but not held: look at it before anything is called or allocated. */
#define PEEK(object, cls, slot) peek(object, known.cls, offsets.cls##_##slot)
static inline PyObject *peek(PyObject *object, PyTypeObject *cls, Py_ssize_t offset) {
    return object && Py_IS_TYPE(object, cls) ? SLOT_AT(object, offset) : NULL;
}

/* Write a slot of an object that is known to have it. */
#define SET(object, cls, slot, value) set(object, offsets.cls##_##slot, value)
static inline void set(PyObject *object, Py_ssize_t offset, PyObject *value) {
    Py_XSETREF(SLOT_AT(object, offset), Py_NewRef(value));
}

/* object.__new__(cls): no slot is set yet, and the garbage collector tracks it. */
static inline PyObject *new_instance(Call *c, PyTypeObject *cls) {
    return keep(c, cls->tp_alloc(cls, 0));
}

/* Whether the instances of a class are nothing but their slots. */
static bool is_only_slots(PyTypeObject *cls) {
    bool has_dict = cls->tp_dictoffset || PyType_HasFeature(cls, Py_TPFLAGS_MANAGED_DICT);
    return PyType_HasFeature(cls, Py_TPFLAGS_HEAPTYPE) && !has_dict && !cls->tp_itemsize &&
           cls->tp_new == PyBaseObject_Type.tp_new;
}

/* Where a class keeps a slot, going by its descriptor, or 0 if the name is anything else. */
static Py_ssize_t offset_of(Call *c, PyTypeObject *cls, PyObject *name) {
    PyObject *found = attribute(c, (PyObject *)cls, name);
    if (!found || !Py_IS_TYPE(found, &PyMemberDescr_Type)) return 0;
    PyMemberDef *member = ((PyMemberDescrObject *)found)->d_member;
    bool is_slot = member->type == T_OBJECT_EX && !member->flags;
    return is_slot && PyType_IsSubtype(cls, PyDescr_TYPE(found)) ? member->offset : 0;
}

/* The name of a slot of the class that SLOTS does not list, or NULL if it lists them all. */
static const char *unknown_slot(PyTypeObject *cls) {
#define OR_IS(each, slot) || (cls == known.each && member->offset == offsets.each##_##slot)
    for (PyTypeObject *base = cls; base; base = base->tp_base)
        for (PyMemberDef *member = base->tp_members; member && member->name; member++)
            if (!(false SLOTS(OR_IS))) return member->name;
    return NULL;
}

static bool learn_class(PyObject *parts, const char *name, PyTypeObject **cls) {
    PyObject *found = PyDict_GetItemString(parts, name);
    if (!found || !PyType_Check(found) || !is_only_slots((PyTypeObject *)found)) return false;
    *cls = (PyTypeObject *)Py_NewRef(found);
    return true;
}

static bool is_tuple_class(PyObject *cls) {
    return PyType_Check(cls) && PyType_IsSubtype((PyTypeObject *)cls, &PyTuple_Type);
}

/* Fill in `known` and `offsets`. Gives the name of what is missing or wrong, or else NULL. */
static const char *learn(Call *c, PyObject *parts) {
#define LEARN_CLASS(each) if (!learn_class(parts, #each, &known.each)) return #each;
#define LEARN_CONSTANT(each) \
    if (!(known.each = Py_XNewRef(PyDict_GetItemString(parts, #each)))) return #each;
#define LEARN_SLOT(cls, slot)                                                               \
    if (!(text = keep(c, PyUnicode_FromString(#slot))) ||                                   \
        !(offsets.cls##_##slot = offset_of(c, known.cls, text))) return #cls "." #slot;
#define LEARN_NAME(each) if (!(names.each = PyUnicode_InternFromString(#each))) return #each;
    PyObject *text;
    CLASSES(LEARN_CLASS) CONSTANTS(LEARN_CONSTANT) SLOTS(LEARN_SLOT) NAMES(LEARN_NAME)
    if (!(empty_tuple = PyTuple_New(0)) || !(empty_text = PyUnicode_FromString(""))) return "()";
    if (offsets.Hand_cards != offsets.Pile_cards || offsets.Hand__known != offsets.Pile__known)
        return "Hand";
    zero = PyLong_FromLong(0);
    return is_tuple_class(known.Grid) && is_tuple_class(known.Leg) ? NULL : "tuple";
}
