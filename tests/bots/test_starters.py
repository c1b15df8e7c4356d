import json
import re
import shlex
import subprocess
import tomllib
from random import Random

import msgspec
import pytest

import cardhall as engine
from cardhall.engine.games import GAMES
from cardhall_bots.starters import MAIN_FILES, write_starter
from cardhall_bots.starters.python import bot as python_starter
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox
from tests.bots.playing import games_passed, lines_of, moves_of, standings
from tests.support import ROOT, cardhall, lacking, need

STARTERS = ROOT / "bots/cardhall_bots/starters"
TOOLS = {"python": "python3", "javascript": "node", "go": "go", "rust": "cargo", "java": "javac", "c": "cc"}


def in_its_tier(language, *more):
    """These compilers take seconds to start, and their starters seldom change."""
    marks = [pytest.mark.nightly] if language in ("go", "rust", "java") else []
    return pytest.param(language, *more, marks=marks, id=language)


@pytest.fixture(scope="module", params=[*map(in_its_tier, MAIN_FILES)])
def starter(request, tmp_path_factory):
    """Its folder, and what check-bot said while it built it."""
    need(TOOLS[request.param])
    folder = tmp_path_factory.mktemp("starters") / request.param
    cardhall("new-bot", folder, "--language", request.param)
    offline = {"GOPROXY": "off", "CARGO_NET_OFFLINE": "true"}
    return folder, cardhall("check-bot", folder, "--limit", "memory_mb=256", env=offline).stdout


def test_a_starter_builds_and_passes_every_check_in_every_game(starter):
    folder, said = starter
    assert games_passed(said) == list(GAMES)
    assert (folder / MAIN_FILES[folder.name]).read_text().count("CHANGE THIS FUNCTION") == 1


@pytest.mark.nightly
def test_the_rust_starter_builds_and_plays_with_the_oldest_compiler_that_it_allows(tmp_path):
    """That is Debian 12's own, whichever other Rust is first on the PATH."""
    oldest = tomllib.loads((STARTERS / "rust/Cargo.toml").read_text())["package"]["rust-version"]
    need("/usr/bin/cargo")
    version = subprocess.check_output([need("/usr/bin/rustc"), "--version"], text=True)
    if not version.startswith(f"rustc {oldest}."):
        lacking(f"/usr/bin/rustc is not version {oldest}")
    write_starter("rust", tmp_path)
    cardhall("check-bot", tmp_path, "--game", "gin-rummy", env={"PATH": "/usr/bin:/bin"})


@pytest.mark.parametrize(
    ("language", "command"),
    [
        in_its_tier("java", "javac --release 11 *.java"),
        in_its_tier("c", "cc -std=c99 -pedantic-errors -Wall -Werror *.c"),
    ],
)
def test_a_starter_keeps_to_the_oldest_version_of_its_language(language, command, tmp_path):
    need(TOOLS[language])
    write_starter(language, tmp_path)
    done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_every_starter_plays_the_rummies_as_the_python_one_does(starter):
    lines = [line for game in ("gin-rummy", "rummy", "rummy-500") for line in lines_of(game, rounds=6)]
    lines += lines_of("rummy", rounds=6, packs=2, jokers=4, first_meld=45)
    lines += lines_of("rummy-500", rounds=6, packs=2, jokers=4, must_discard=True)
    turns = [turn for turn in map(json.loads, lines) if turn["type"] == "act"]
    assert moves_of(starter[0], lines) == [python_starter.choose(turn, Random(0)) for turn in turns]


def test_a_starter_takes_its_luck_from_bot_seed(starter):
    games = [lines_of("syncd", bot_seed=seed) for seed in (2**31 - 1, 5, 2**31 - 1)]
    moves = moves_of(starter[0], [line for game in games for line in game])
    first, other, again = (moves[start : start + 18] for start in (0, 18, 36))
    assert first == again != other


@pytest.mark.quick
@pytest.mark.parametrize("game", GAMES)
def test_starters_bring_a_game_to_its_end(game):
    rng, state = Random(0), engine.start(game, seed="brisk")
    while state.acting_seats:
        seat = state.acting_seats[0]
        turn = json.loads(msgspec.json.encode(engine.observe(state, seat)))
        state = engine.apply(state, seat, python_starter.choose(turn, rng))
    assert state.outcome.reason == "target"
    assert state.step < 2500


@pytest.mark.parametrize(
    "languages",
    [["python", "javascript", "c"], pytest.param(["python", "go", "java"], marks=pytest.mark.nightly)],
)
def test_starters_build_and_play_in_the_sandbox_within_256_mb(tmp_path, languages):
    if failure := Sandbox().failure():
        lacking(failure)
    for language in languages:
        need(TOOLS[language])
        write_starter(language, tmp_path / language)
    flags = "--players 3 --deals 1 --sandbox --limit memory_mb=256 --jobs 1 --seed s"
    cardhall("match", "syncd", *languages, *flags.split(), "--out", "run", cwd=tmp_path)
    results = standings(tmp_path / "run")
    assert {name: (bot["games"], bot["faults"]) for name, bot in results.items()} == dict.fromkeys(
        languages, (3, {})
    )


@pytest.mark.quick
def test_the_go_starter_names_every_field_of_a_view():
    def fields(shape):
        for field in getattr(shape, "fields", ()):
            if field.name not in (
                "last_round",
                "outcome",
                "held_move",
                "result",
            ):  # Maps, or never in an act.
                yield from (field.name, *fields(field.type))
        for inner in getattr(shape, "types", [shape.item_type] if hasattr(shape, "item_type") else []):
            yield from fields(inner)

    wanted = set(fields(msgspec.inspect.type_info(engine.Observation)))
    assert "tricks_won" in wanted
    assert wanted <= set(re.findall(r'json:"(\w+)"', (STARTERS / "go/view.go").read_text()))


# For each reader: its files, a program that prints three values of a line, and how to build and run that.
READERS = {
    "c": (
        "main.c",
        """#include <stdio.h>
        #include "json.h"
        int main(void) {
            static char line[999];
            Json all = json_parse(fgets(line, sizeof line, stdin));
            const Json *items = json_get(&all, "b")->items;
            printf("%s|%.0f|%.0f", items[1].text, items[2].number, items[3].number);
            json_free(&all);
        }""",
        "cc -Wall -Werror -o main main.c json.c && ./main",
    ),
    "java": (
        "Main.java",
        """class Main {
            public static void main(String[] args) throws Exception {
                var items = Json.parse(new String(System.in.readAllBytes(), "UTF-8")).get("b").list();
                String said = items.get(1).text() + "|" + items.get(2).integer();
                System.out.write((said + "|" + (items.get(3).flag() ? 1 : 0)).getBytes("UTF-8"));
                System.out.flush();
            }
        }""",
        "javac Main.java Json.java && java Main",
    ),
    "rust": (
        "src/main.rs",
        """mod json;
        fn main() {
            let all = json::Json::parse(&std::io::stdin().lines().next().unwrap().unwrap()).unwrap();
            let items = all["b"].list();
            print!("{}|{}|{}", items[1].text(), items[2].int(), items[3].flag() as u8);
        }""",
        "rustc -o main src/main.rs && ./main",
    ),
}


@pytest.mark.parametrize("language", [*map(in_its_tier, READERS)])
def test_a_starters_reader_reads_all_of_json(language, tmp_path):
    need(TOOLS[language])
    write_starter(language, tmp_path)
    file, program, command = READERS[language]
    (tmp_path / file).write_text(program)
    text = 'a"\\/\b\f\n\r\t]}, é€\U0001f0a1'
    line = f'{{ "a" : {{"b":[]}} , "b": [ null, {json.dumps(text)[:-1]}\\/é", -1.5E3 ,true ] }}\n'
    done = subprocess.run(command, shell=True, cwd=tmp_path, input=line.encode(), capture_output=True)
    assert done.stdout.decode() == f"{text}/é|-1500|1", done.stderr


@pytest.mark.quick
def test_new_bot_prints_commands_that_work_whatever_the_folder_is_called(tmp_path):
    said = cardhall("new-bot", "my bot's/dir", "--language", "Python", cwd=tmp_path).stdout
    assert shlex.split(re.search("cardhall check-bot .*", said)[0])[2:] == ["my bot's/dir"]
    assert sorted(path.name for path in (tmp_path / "my bot's/dir").iterdir()) == [
        ".gitignore",
        "bot.py",
        "bot.toml",
    ]


@pytest.mark.quick
@pytest.mark.parametrize("name", ["bot.toml", "Bot.TOML", "src", "Cargo.toml"])
def test_new_bot_writes_nothing_if_a_file_is_in_the_way(name, tmp_path):
    (tmp_path / name).write_text("mine")
    assert name in cardhall("new-bot", tmp_path, "--language", "rust", code=2).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


@pytest.mark.quick
def test_new_bot_moves_into_a_new_repository(tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    cardhall("new-bot", tmp_path, "--language", "js")
    assert (tmp_path / ".gitignore").read_text() == "mine"
    assert (tmp_path / "bot.mjs").exists()


@pytest.mark.quick
def test_new_bot_suggests_a_language(tmp_path):
    said = cardhall("new-bot", tmp_path / "b", "--language", "pyton", code=2).stderr
    assert [language for language in MAIN_FILES if re.search(rf"\b{language}\b", said)] == ["python"]
    assert not (tmp_path / "b").exists()
