"""Language models in leagues, against a mock of their provider."""

import json
from collections import Counter
from itertools import count

import pytest

import cardhall as engine
from cardhall_bots.language.provider import Provider
from cardhall_bots.playing import Outage
from tests.language import small_model
from tests.language.mock import KEY, Mock, first_move
from tests.runner.support import League
from tests.support import cardhall, free_address, need


@pytest.fixture
def mock():
    with Mock() as mock:
        yield mock


def choices(game):
    """For each of the model's moves, its note and whether it had a choice."""
    state, seat = (
        engine.start(game["game"], options=game["options"], seed=game["seed"]),
        game["bots"].index("m"),
    )
    for move, note in zip(game["moves"], game["notes"], strict=True):
        if move["seat"] == seat:
            yield note, len(engine.legal(state, seat)) > 1
        else:
            assert not note
        state = engine.apply(state, move["seat"], move["move"])


def test_a_model_plays_outside_the_sandbox_with_no_clock_and_its_key_is_kept_nowhere(tmp_path, mock):
    need("bwrap")
    bots = {"m": {"run": "llm:org/Small:1", "env": mock.env}, "simple": "house:simple"}
    league = League(tmp_path, bots, deals=1, sandbox=True, limits={"move_ms": 1, "bank_ms": 0, "start_ms": 1})
    league.keys["options"] |= {"aces": True}
    done = league.run()
    made = [each for game in league.games() for each in choices(game)]
    assert all(("I like this one" in note) == had_choice for note, had_choice in made)
    calls = sum(had_choice for _, had_choice in made)
    assert len(mock.requests) == calls < len(made)
    assert mock.requests[0]["model"] == "org/Small:1"
    assert "aces is true" in mock.requests[0]["messages"][0]["content"]
    usage = {
        "calls": calls,
        "tokens_in": 100 * calls,
        "tokens_out": 10 * calls,
        "retries": 0,
        "illegal_moves": 0,
    }
    assert (league.standings()["m"]["usage"], league.faults()) == (usage, [])
    assert "luck" in league.standings()["m"], "it is the default with a model"
    assert f"{100 * calls:,}" in done.stdout and 'id="usage"' in (league.out / "report.html").read_text()
    assert not [
        path for path in league.out.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()
    ]

    bots["m"]["env"] = mock.env | {"OPENAI_API_KEY": "another key"}
    league.run()
    assert len(mock.requests) == calls, "the key is no part of the version"


def test_a_refused_move_is_explained_and_asked_again_until_the_game_is_forfeited(tmp_path, mock):
    def answer(request):
        has_learnt = len(request["messages"]) == 4 and len(mock.requests) == 2
        return first_move(request) if has_learnt else "MOVE: play 2C"

    mock.answer = answer
    league = League(tmp_path, {"m": "llm:x", "simple": "house:simple"}, deals=1)
    league.run("--jobs", 1, env=mock.env)
    told = mock.requests[1]["messages"][-1]["content"]
    faults = league.faults()
    assert [fault["kind"] for fault in faults] == ["illegal"] * 2
    assert faults[0]["detail"].partition(": ")[2] in told
    usage = league.standings()["m"]["usage"]
    assert (usage["calls"], usage["retries"], usage["illegal_moves"]) == (10, 7, 9)


def test_a_bad_key_or_a_spent_budget_charges_no_game_and_the_same_command_carries_on(tmp_path, mock):
    def match(key, *flags, code):
        words = "sipa", "llm:x", "house:simple", "--deals", 1, "--option", "max_rounds=1", "--seed", 1
        env = {"OPENAI_BASE_URL": mock.env["OPENAI_BASE_URL"]}
        done = cardhall(
            "match", *words, "--env", f"OPENAI_API_KEY={key}", *flags, cwd=tmp_path, env=env, code=code
        )
        files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
        assert not [text for text in (*files, done.stderr.encode()) if key.encode() in text]
        [folder] = (tmp_path / "runs").iterdir()
        return done.stderr, [json.loads(line) for line in cardhall("export", folder).stdout.splitlines()]

    said, games = match("sk-wrong-key", "--jobs", 1, code=2)
    assert "OPENAI_API_KEY" in said and not games and len(mock.requests) == 1
    said, games = match(KEY, "--max-tokens", 100, code=2)
    assert "--max-tokens" in said and not games and len(mock.requests) == 2
    _, games = match(KEY, "--max-tokens", 450, code=2)
    assert len(games) == 1 and 110 * (len(mock.requests) - 2) <= 450
    _, more = match(KEY, "--max-tokens", 450, code=0)
    assert len(more) == 2 and games[0] in more and not any(game["result"]["faults"] for game in more)


def test_the_starter_sends_its_authors_prompt_and_has_no_clock(tmp_path, mock):
    cardhall("new-bot", tmp_path / "mine", "--language", "llm")
    source = tmp_path / "mine/bot.py"
    source.write_text(source.read_text().replace('ADVICE = """', 'ADVICE = """Keep your kings.'))
    bots = {"m": {"dir": "mine"}, "simple": "house:simple"}
    league = League(tmp_path, bots, deals=1, limits={"move_ms": 1, "bank_ms": 0, "start_ms": 1})
    league.run(env=mock.env)
    assert not league.faults()
    assert (
        all("Keep your kings." in each["messages"][0]["content"] for each in mock.requests) and mock.requests
    )


@pytest.fixture
def ask(mock, monkeypatch):
    """Asks the mock from this process. `ask.pauses` are the waits, which take no time."""

    def ask(**env):
        for name, value in (mock.env | env).items():
            monkeypatch.setenv(name, value)
        return Provider("x").ask([{"role": "user", "content": "?"}], ask.usage)

    ask.pauses, ask.usage = [], Counter()
    monkeypatch.setattr("cardhall_bots.language.provider.sleep", ask.pauses.append)
    return ask


@pytest.mark.quick
def test_a_rate_limit_is_waited_out_for_as_long_as_the_provider_asks(mock, ask):
    tries = count()
    mock.answer = lambda _: (429, {}, {"retry-after": "70"}) if next(tries) < 9 else f"fine {KEY}"
    assert ask(CARDHALL_REQUEST='{"temperature": 0}') == ("", "fine …")
    assert ask.usage["retries"] == len(ask.pauses) == 9 and min(ask.pauses) >= 70
    assert mock.requests[0]["temperature"] == 0


@pytest.mark.quick
@pytest.mark.parametrize(
    ("status", "body", "requests"),
    [
        (503, {}, 4),
        (404, {"error": {"message": f"no such model for {KEY}"}}, 1),
        (429, {"error": {"code": "insufficient_quota"}}, 1),
        (200, "<html>", 1),
        (200, {"choices": []}, 1),
    ],
)
def test_whatever_else_the_provider_fails_with_is_an_outage(mock, ask, status, body, requests):
    mock.answer = lambda _: (status, body, {})
    with pytest.raises(Outage) as outage:
        ask()
    assert len(mock.requests) == requests and KEY not in str(outage.value)


@pytest.mark.quick
def test_so_is_a_wrong_address_or_setting(mock, ask):
    for env in (
        {"OPENAI_BASE_URL": f"http://{free_address()}"},
        {"OPENAI_BASE_URL": "127.0.0.1"},
        {"OPENAI_BASE_URL": "http://127.0.0.1:port"},
        {"OPENAI_API_KEY": "clé\nsecrète"},
        {"CARDHALL_REQUEST": "hot"},
    ):
        with pytest.raises(Outage) as outage:
            ask(**env)
        assert "secr" not in str(outage.value)
    assert not mock.requests


@pytest.mark.nightly
def test_a_real_model_is_asked_and_its_games_are_counted_however_it_plays(tmp_path):
    with small_model.served(tmp_path) as env:
        settings = {"CARDHALL_REQUEST": '{"max_tokens": 40, "seed": 1}'}
        bots = {"m": {"run": f"llm:{small_model.NAME}", "env": settings}, "random": "house:random"}
        league = League(tmp_path, bots, deals=1)
        league.run("--jobs", 1, env=env)
    row = league.standings()["m"]
    assert row["games"] == 2 and {*row["faults"]} <= {"illegal"}
    assert row["usage"]["tokens_in"] > 500 * row["usage"]["calls"] > 0 < row["usage"]["tokens_out"]
