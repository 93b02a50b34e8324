"""The conformance suite: it plays a game in many ways, and checks each move.

``suite`` has the public calls. Its ``search`` plays the ``setups`` in many ``styles`` against the
``clock``, runs the ``checks`` on the ``moves``, and looks for ``strays`` in samples. ``failures``
shrinks what is found, and writes it as a test.

The table in ``checks`` lists the functions of ``states``, ``actions``, ``wording``, ``samples``,
``replay``, ``processes``, ``leaks_in_positions`` and ``leaks_in_moves``. The last two compare the
real game with ``twins``, which are among the ``deals`` that a seat's samples allow. ``twin_moves``
holds each pair of moves that a seat can tell apart. ``values`` looks inside what is compared.
"""
