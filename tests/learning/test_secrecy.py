"""Nothing that an agent is given depends on a card or a move that its seat cannot know."""

from random import Random

import pytest

import cardhall
from cardhall.testing.hidden import disguise, hidden_cards, swaps
from cardhall_bots import env, policy_bot
from tests.learning.tables import at_every_table, brief, put_at, states
from tests.support import need_module

pytestmark = pytest.mark.quick

need_module("pettingzoo")


def shown(table, state, seat):
    table._state = state
    observation = table.observe(f"player_{seat}")
    return observation["observation"].tobytes(), observation["action_mask"].tobytes(), table.render()


@at_every_table
def test_other_hidden_cards_give_the_same_array_mask_and_picture(game, players, options):
    """What is hidden is worked out from where the cards have lain, and not from the views."""
    rng, hidden, last, changed = Random(0), None, None, 0
    played = states(game, players, options)
    table = put_at(env(game, players, brief(options, game), render_mode="ansi"), played[0])
    for state in played:
        hidden, last = hidden_cards(state, hidden if state.round == last else None), state.round
        if state.outcome or game == "sipa" or rng.random() < 0.3:
            seat = rng.randrange(players)
            twin = disguise(state, swaps(hidden, seat, rng), rng)
            changed += twin.table != state.table
            assert shown(table, twin, seat) == shown(table, state, seat)
    assert changed > 3


@at_every_table
def test_a_policys_bot_gets_the_same_array_and_mask_from_its_view_alone(game, players, options):
    given = []

    def policy(array, mask):
        given.append((array.tobytes(), mask.tobytes()))
        return mask.argmax()

    bot, played = policy_bot(policy, game, players, options), states(game, players, options)
    table = put_at(env(game, players, brief(options, game), render_mode="ansi"), played[0])
    for state in played[:-1:3]:
        seat = state.acting_seats[-1]
        assert bot(cardhall.observe(state, seat), Random(0)) in cardhall.legal(state, seat)
        assert given[-1] == shown(table, state, seat)[:2]


@pytest.mark.parametrize("earlier", [0, 3], ids=["a bid", "a card"])
def test_an_agent_in_syncd_learns_nothing_of_the_moves_before_its_own(earlier):
    def seen_after(choice):
        table = env("syncd", render_mode="ansi")
        table.reset(seed=2)
        for number in range(earlier + 2):
            table.step(table.last()[0]["action_mask"].nonzero()[0][choice if number >= earlier else 0])
        observation, *rest = table.last()
        assert table.agent_selection == "player_2"
        arrays = [array.tobytes() for array in observation.values()]
        return table._state.held_moves, (arrays, rest, table.infos, table.rewards, table.render())

    (moves, seen), (other_moves, other_seen) = seen_after(0), seen_after(-1)
    assert moves != other_moves and seen == other_seen


def test_the_infos_hold_no_card_and_no_seed():
    table = env("sipa")
    table.reset(seed=0)
    assert table.infos == {f"player_{seat}": {"seat": seat, "round": 1, "scores": (0, 0)} for seat in (0, 1)}
    with pytest.raises(NotImplementedError):
        table.state()
