"""Play one game of L.L.A.M.A. at random, and tell it as seat 0 sees it."""

import random

import tabletop_rules as tr

game = tr.load("llama", players=3, options={"end_score": 20})
step = game.opening(seed=7)  # for real players, pass no seed
choices = random.Random(7)

while True:
    for event in step.events(0):
        print(event)
    seat = game.to_move(step.state)
    if seat is None:
        break
    view = game.view(step.state, seat)  # all that this seat may know
    step = game.step(step.state, choices.choice(view.legal_actions), seat=seat)

print("Scores:", game.scores(step.state), "Winners:", game.winners(step.state))
