import json
import pickle
import re
from random import Random

import msgspec
import pytest

import cardhall as engine
import cardhall_bots
from cardhall.engine.cards import PACK
from cardhall.engine.games import GAMES
from cardhall_bots import best_melds, card_bits, deadwood, house_bot, melds, run
from cardhall_bots.messages import observation_of
from cardhall_tournament.check_bot.trials import with_novelties
from tests.bots.playing import feed, games_passed, lines_of, replies
from tests.support import cardhall

pytestmark = pytest.mark.quick


def play(source, lines, tmp_path):
    (tmp_path / "bot.py").write_text(source)
    return feed("PYTHONUNBUFFERED= python3 bot.py", lines, tmp_path)


@pytest.mark.parametrize("game", GAMES)
def test_an_observation_arrives_as_the_engine_gave_it_whatever_is_added(game):
    state, rng = engine.start(game, seed="typed", options={"max_rounds": 2}), Random(0)
    log = engine.Log()
    while state.acting_seats:
        seat = state.acting_seats[0]
        observation = engine.observe(state, seat, log, max(0, len(log) - 12))
        sent = msgspec.json.encode(observation)
        assert observation_of(json.loads(sent)) == observation
        novel = observation_of(with_novelties(json.loads(sent)))
        assert (novel.view, novel.events[:-1], novel.legal) == msgspec.structs.astuple(observation)
        state = engine.apply(state, seat, house_bot("simple")(observation, rng), log)
    assert pickle.loads(pickle.dumps(novel)) == novel  # As multiprocessing needs.
    assert engine.observe(engine.sample(novel)[0], seat).view == observation.view


def test_nothing_that_a_bot_prints_or_reads_touches_the_protocol(tmp_path):
    source = """
import ctypes, os, subprocess
print("half a line", end="", flush=True)
print("imported")
from cardhall_bots import run
def choose(observation, rng):
    print('{"id":2,"move":"from print"}')
    ctypes.CDLL(None).puts(b"from C")
    os.write(1, b"from a descriptor")
    subprocess.run("echo from a child; [ -t 0 ] || cat", shell=True)
    return observation.legal[0]
run(choose)
"""
    lines = lines_of("syncd", rounds=4)
    done = play(source, lines, tmp_path)
    first, *others = done.stdout.splitlines()
    assert first == b"half a line"
    assert [json.loads(line)["id"] for line in others] == list(range(1, len(lines) - 1))
    for words in "imported", "from print", "from C", "from a descriptor", "from a child":
        assert words in done.stderr.decode()


def test_a_breakpoint_reads_the_terminal_while_a_transcript_is_piped_in(tmp_path):
    (tmp_path / "game.jsonl").write_bytes(b"".join(lines_of("sipa")[:3]))
    (tmp_path / "bot.py").write_text("""
from cardhall_bots import run
def choose(observation, rng):
    breakpoint()
    return observation.legal[0]
run(choose)
""")
    in_a_terminal = """python3 -c 'import pty; pty.spawn(["sh", "-c", "python3 bot.py < game.jsonl"])'"""
    said = feed(in_a_terminal, [b"p observation.view.game.upper()\n", b"continue\n"], tmp_path).stdout
    assert b"'SIPA'" in said
    assert b'{"id":2,"move":"play' in said


def test_a_class_hears_of_each_game_and_its_luck_starts_afresh(tmp_path):
    source = """
from cardhall_bots import Bot, run
class Mine(Bot):
    def start(self, seat, bot_seed):
        print("start", seat, bot_seed)
    def act(self, observation, rng):
        assert self.time_ms == 3000
        return rng.choice(observation.legal)
    def end(self, scores, places, events):
        print("end", scores == events[-1].outcome.scores, len(places))
run(Mine())
"""
    done = play(source, lines_of("syncd") * 2, tmp_path)
    said = replies(done)
    assert said[:19] == said[19:]
    assert done.stderr.decode().splitlines() == ["start 0 7", "end True 5"] * 2


def test_a_library_bot_passes_the_checklist_and_stays_light(tmp_path):
    (tmp_path / "bot.py").write_text("""
import sys
from cardhall_bots import house_bot, run
def choose(observation, rng):
    assert not {"grpc", "numpy", "rich", "google", "typer"} & sys.modules.keys()
    return house_bot("simple")(observation, rng)
run(choose)
""")
    said = cardhall("check-bot", "python3 bot.py", cwd=tmp_path).stdout
    assert games_passed(said) == list(GAMES)


def test_a_forgotten_return_is_named(tmp_path):
    done = play("import cardhall_bots\ncardhall_bots.run(lambda *_: None)", lines_of("sipa"), tmp_path)
    assert done.returncode == 1
    assert re.match(rb"TypeError: .*\bNone\b", done.stderr.splitlines()[-1])


def test_a_class_is_not_a_bot():
    with pytest.raises(TypeError, match=re.escape("run(Bot())")):
        run(cardhall_bots.Bot)


def test_melds_and_deadwood():
    hand = ["7H", "8H", "9H", "7C", "7D", "QS", "KS", "AS"]
    assert deadwood(hand) == deadwood(iter(hand)) == deadwood(set(hand)) == 35
    assert best_melds(hand) == [("7H", "8H", "9H")]
    assert sorted(melds(hand)) == [("7C", "7D", "7H"), ("7H", "8H", "9H")]
    assert ("QS", "KS", "AS") in melds(hand, ace_high=True)
    assert (deadwood([]), best_melds([]), melds([])) == (0, [], [])


def test_the_helpers_take_bits_too():
    hand = ["AC", "2C", "3C", "KC", "AD", "KS"]
    bits = card_bits(hand)
    assert bits == 0b111 | 1 << 12 | 1 << 13 | 1 << 51
    assert (deadwood(bits), deadwood(bits ^ card_bits(["KS"])), deadwood(0)) == (21, 11, 0)
    assert best_melds(bits) == melds(bits) == [("AC", "2C", "3C")]
    for wrong, limit in (-1, "51"), (1 << 52, "51"), ((1 << 21) - 1, "20"):
        with pytest.raises(ValueError, match=rf"\b{limit}\b"):
            deadwood(wrong)


def test_the_best_melds_leave_the_deadwood():
    rng = Random(1)
    for _ in range(300):
        hand = rng.sample([card for card in PACK if card[0] in "A23456"], 11)
        used = [card for meld in best_melds(hand) for card in meld]
        assert len(used) == len(set(used))
        assert set(best_melds(hand)) <= set(melds(hand))
        assert sum("A23456".index(card[0]) + 1 for card in hand if card not in used) == deadwood(hand)


@pytest.mark.parametrize("helper", [deadwood, best_melds, melds])
@pytest.mark.parametrize(
    ("cards", "culprit"),
    [
        (["7H", "10H"], "10H"),
        (["7H", None], "None"),
        ([["7H"]], r"\['7H'\]"),
        (["2C", "9S", "9S"], "9S"),
        ("7H 8H", "7H 8H"),
    ],
)
def test_bad_cards_are_named(helper, cards, culprit):
    with pytest.raises(ValueError, match=culprit):
        helper(cards)


def test_too_many_cards_are_refused_at_once():
    with pytest.raises(ValueError, match=r"\b20\b"):
        deadwood(PACK)


def test_house_bots_refuse_what_they_cannot_do():
    with pytest.raises(ValueError, match="expert"):
        house_bot("exprt")
    state = engine.start("sipa", seed="1")
    with pytest.raises(ValueError):
        house_bot("random")(engine.observe(state, 1 - state.acting_seats[0]), Random(0))
