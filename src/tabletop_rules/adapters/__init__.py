"""Any loaded game as tensors, as a Gymnasium or PettingZoo environment, or as an OpenSpiel game.

Import the module that you need: ``tensors``, ``gymnasium``, ``pettingzoo`` or ``open_spiel``.
"""
