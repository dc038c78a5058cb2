"""The promises hold whatever the owner, their tools and a hostile model do."""

import pytest

from tests.promises.game import ACTIONS, MOVES, Game
from tests.promises.vault import PEOPLE


@pytest.mark.parametrize("seed", [1, 2], ids=["plain", "linked 1-on-1 folder"])
async def test_no_promise_is_broken_in_a_random_game(root, seed):
    game = Game(root.path, seed)
    await game.play(moves=sum(MOVES.values()))
    # Or it would pass by showing the model nothing.
    assert game.shown["group"] and any(game.shown[person] for person in PEOPLE)


async def test_no_verb_in_the_registry_breaks_a_promise(root):
    game = Game(root.path, seed=3)
    await game.play(moves=len(ACTIONS), weights={"verb": 1})
    assert len({each.action for each in game.played}) > 0.9 * len(ACTIONS)
