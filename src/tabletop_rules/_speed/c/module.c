/* The accelerator: C twins of the Python functions that play spends its time in.
 *
 * The Python function is the definition. Its twin here does only the usual case, and returns NULL
 * with no exception for all else, errors included. The Python function is then called.
 *
 * This is the one file that is compiled. Each file below uses only those above it.
 */

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <stdint.h>
#include <structmember.h>

#ifdef Py_GIL_DISABLED
#error "The tables of results and shapes rely on the GIL."
#endif

#include "calls.h"
#include "known.h"
#include "tuples.h"
#include "memory.h"
#include "shortcuts.h"
#include "shapes.h"
#include "states.h"
#include "rows.h"
#include "piles.h"
#include "operators.h"
#include "shake.h"
#include "chance.h"
#include "moving.h"
#include "offers.h"
#include "referee.h"
#include "views.h"
#include "samples.h"
#include "tensors.h"

#define KEYWORDS true
static const Listing listings[] = {
    {"put", put, 3},
    {"Grid.__getitem__", grid_entry, 2},
    {"Evolving.evolve", evolve, 1, KEYWORDS},
    {"Evolving._unchecked", evolve, 1, KEYWORDS},
    {"State.with_turn", with_turn, 2},
    {"State._with_agenda", with_agenda, 2},
    {"State._with_pieces", with__pieces, 2},
    {"State._with_trail", with__trail, 2},
    {"State._with_log", with__log, 2},
    {"State.emit", emit, ANY, KEYWORDS},
    {"State.say", emit, ANY, KEYWORDS},
    {"State.with_entry", with_entry, ANY},
    {"State.schedule", schedule, ANY},
    {"State.piece", piece, 2},
    {"State.with_piece", with_piece, 2},
    {"Place.__init__", place_init, ANY, .self = &known.Pile},
    {"Place.count", count_card, 2},
    {"Place.kinds", kinds, 1},
    {"Pile.top", top, 1},
    {"Pile.add", add, 2, .self = &known.Pile},
    {"Pile.remove", remove_one, 2, .self = &known.Pile},
    {"Pile.take", take, 2, .self = &known.Pile},
    {"Pile.deal", deal, 3},
    {"Hand.__init__", place_init, ANY, .self = &known.Hand},
    {"Hand.add", add, 2, .self = &known.Hand},
    {"Hand.remove", remove_one, 2, .self = &known.Hand},
    {"pile_of", pile_of, 2},
    {"hand_of", hand_of, 2},
    {"shuffled", shuffled, 4},
    {"Chance.shuffle", shuffle, 2, KEYWORDS},
    {"Chance.roll", roll, 2, KEYWORDS},
    {"Rules.move_cards", move_cards, 5, KEYWORDS},
    {"Rules.shuffle_cards", shuffle_cards, 4},
    {"Rules.deal_cards", deal_cards, 5},
    {"ActionTable._offer", sort_offer, ANY},
    {"ActionTable._turn_offer", sort_turn_offer, ANY},
    {"Offers.of_decision", of_decision, 3},
    {"Referee.own", own, 2},
    {"Referee.perform", perform, 4},
    {"Referee.settle", settle, 3},
    {"Game.start", start, 2},
    {"Game.to_move", to_move, 2},
    {"Game.legal_actions", legal_actions, 2},
    {"Game.apply", apply, 3, KEYWORDS},
    {"Game.is_over", is_over, 2},
    {"Game.view", view, 3},
    {"tally", tally_unseen, 2},
    {"filled", fill_gaps, 2},
    {"write_cards", write_cards, 5},
};

static PyObject *accelerated(PyObject *module, PyObject *args) {
    PyObject *twin;
    const char *name;
    if (!PyArg_ParseTuple(args, "Os", &twin, &name)) return NULL;
    for (size_t i = 0; i < Py_ARRAY_LENGTH(listings); i++)
        if (strcmp(listings[i].twin, name) == 0) return new_shortcut(twin, &listings[i], NULL, 0);
    return PyErr_Format(PyExc_LookupError, "%s has no twin in module.c", name);
}

static PyObject *remembered(PyObject *module, PyObject *args) {
    PyObject *twin, *uncached;
    Py_ssize_t most;
    if (!PyArg_ParseTuple(args, "OOn", &twin, &uncached, &most)) return NULL;
    return new_shortcut(twin, NULL, uncached, most > 0 ? most : 1);
}

#define MISFIT "the C accelerator does not fit the Python code: "

/* Raises ImportError, with the reason, if the Python code is not what the C was written for. */
static PyObject *connect_parts(PyObject *module, PyObject *parts) {
    static bool has_tried;
    if (!PyDict_CheckExact(parts)) return PyErr_Format(PyExc_TypeError, "connect takes a dict");
    is_connected = false;
    if (has_tried) return PyErr_Format(PyExc_ImportError, "the library has been reloaded");
    has_tried = true;
    Call c;
    begin(&c, NULL, 0, NULL);
    const char *fault = learn(&c, parts);
    end(&c, NULL);
    if (fault) return PyErr_Format(PyExc_ImportError, MISFIT "it cannot use %s", fault);
#define CHECK(cls)                           \
    if ((fault = unknown_slot(known.cls)))   \
        return PyErr_Format(PyExc_ImportError, MISFIT "it does not set " #cls ".%s", fault);
    BUILT(CHECK)
    if (!take_over_operators(known.Pile) || !take_over_operators(known.Hand))
        return PyErr_Format(PyExc_ImportError, MISFIT "it cannot use the operators of a place");
    set_up_shake();
    is_connected = true;
    Py_RETURN_NONE;
}

/* All that it knows is static, so a second interpreter or a second import goes without it. */
static int set_up_module(PyObject *module) {
    static bool is_in_use;
    if (is_in_use) {
        PyErr_SetString(PyExc_ImportError, "another copy of the library is using the accelerator");
        return -1;
    }
    is_in_use = true;
    if (PyType_Ready(&ShortcutType) < 0 || PyType_Ready(&ShapeType) < 0) return -1;
    return PyModule_AddStringConstant(module, "CHECKSUM", Py_STRINGIFY(CHECKSUM));
}

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "tabletop_rules._speed._compiled",
    .m_methods = (PyMethodDef[]){{"accelerated", accelerated, METH_VARARGS},
                                 {"remembered", remembered, METH_VARARGS},
                                 {"connect", connect_parts, METH_O},
                                 {NULL}},
    .m_slots = (PyModuleDef_Slot[]){{Py_mod_exec, set_up_module}, {0, NULL}},
};

PyMODINIT_FUNC PyInit__compiled(void) { return PyModuleDef_Init(&definition); }
