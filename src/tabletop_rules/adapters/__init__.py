"""Any loaded game as tensors, as a PettingZoo environment or as an OpenSpiel game.

Import the module that you need: ``tensors``, ``pettingzoo`` or ``open_spiel``.
"""
