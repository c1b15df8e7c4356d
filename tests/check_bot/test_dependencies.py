"""A bot's dependencies, in a sandbox with no network."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from cardhall_tournament.check_bot.dependencies import RECIPES
from cardhall_tournament.check_bot.findings import REQUIRES
from tests.runner.support import League, entry, git
from tests.support import ENV, cardhall, need, nightly
from tests.versions.archives import write_zip


def write_wheel(folder, name):
    about = f"{name}-1.5.dist-info"
    files = {
        f"{name}.py": "",
        f"{about}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.5\n",
        f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{about}/RECORD": "",
    }
    write_zip(path := folder / f"{name}-1.5-py3-none-any.whl", files)
    return path


def checked(bot, *flags, code):
    words = "check-bot", bot, "--sandbox", "--game", "sipa", "--json", "--limit", "move_ms=0", *flags
    return {check["name"]: check for check in json.loads(cardhall(*words, code=code).stdout)["checks"]}


def test_each_requirement_is_met_or_named(tmp_path):
    need("bwrap")
    bot = entry(tmp_path / "bot", "python3 -S bot.py")
    shutil.unpack_archive(write_wheel(tmp_path, "bundled"), bot, "zip")
    met = "# mine\r\nNumPy>=1 --hash=sha256:0\r\nBundled==1.5  # here\r\nwin; sys_platform == 'win32'\r\n"
    (bot / "requirements.txt").write_text(
        met + "no-such-library\r\nnumpy<1\r\n-e .\r\nx; 'a'=='b'\r\n", encoding="utf-16"
    )
    problems = checked(bot, code=1)[REQUIRES]["detail"].splitlines()[:-1]
    assert len(problems) == 4
    assert all(
        any(text in line for line in problems) for text in ("-e .", "x; ", "no-such-library", "numpy<1")
    )
    league = League(tmp_path, {"bot": {"dir": "bot"}, "simple": "house:simple"}, sandbox=True, deals=1)
    assert "no-such-library" in league.run().stderr


def python_bot(bot, library):
    write_wheel(library, "extra")
    (bot / "requirements.txt").write_text("extra\n")
    prepend(bot / "bot.py", "import extra\n")


def javascript_bot(bot, library):
    (library / "package.json").write_text('{"name": "extra", "version": "1.0.0"}')
    (library / "index.js").write_text("")
    (bot / "package.json").write_text(json.dumps({"dependencies": {"extra": f"file:{library}"}}))
    prepend(bot / "bot.mjs", 'import "extra";\n')


def go_bot(bot, library):
    (library / "go.mod").write_text("module example.com/extra\n")
    (library / "extra.go").write_text("package extra\n")
    with (bot / "go.mod").open("a") as file:
        file.write(f"require example.com/extra v1.0.0\nreplace example.com/extra => {library}\n")
    (bot / "uses.go").write_text('package main\nimport _ "example.com/extra"\n')


def rust_bot(bot, library):
    (library / "Cargo.toml").write_text(
        '[package]\nname = "extra"\nversion = "1.0.0"\n[lib]\npath = "lib.rs"\n'
    )
    (library / "lib.rs").write_text("")
    for words in ["init"], ["add", "."], ["commit", "-m", "A library"]:
        git(library, *words)
    with (bot / "Cargo.toml").open("a") as file:
        file.write(f'[dependencies]\nextra = {{ git = "{library.as_uri()}" }}\n')


def java_bot(bot, library):
    (library / "Extra.java").write_text("public class Extra { public static int one() { return 1; } }")
    subprocess.run([need("javac"), "Extra.java"], cwd=library, check=True)
    (bot / "lib").mkdir()
    write_zip(bot / "lib/extra.jar", {"Extra.class": (library / "Extra.class").read_bytes()})
    source = bot / "Bot.java"
    source.write_text(
        source.read_text().replace("class Bot {", "class Bot {\n static int one = Extra.one();")
    )


def prepend(file, line):
    file.write_text(line + file.read_text())


@pytest.mark.parametrize(
    ("tool", "language", "program", "add_dependency"),
    [
        nightly("pip", "python", "python3", python_bot),
        ("npm", "javascript", "npm", javascript_bot),
        nightly("Go", "go", "go", go_bot),
        nightly("cargo", "rust", "/usr/bin/cargo", rust_bot),
        nightly("Java", "java", "javac", java_bot),
    ],
)
def test_each_recipe_makes_a_bot_that_plays_in_the_sandbox(tmp_path, tool, language, program, add_dependency):
    need("bwrap")
    path = f"{Path(need(program)).parent}{os.pathsep}{ENV['PATH']}"
    (library := tmp_path / "library").mkdir()
    cardhall("new-bot", bot := tmp_path / "bot", "--language", language)
    add_dependency(bot, library)
    checked(bot, code=1)
    [commands] = [recipe.commands for recipe in RECIPES if recipe.tool == tool]
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(library), "npm_config_offline": "true"}
    env = ENV | offline | {"PATH": path, "CARGO_HOME": str(tmp_path / "cargo")}
    subprocess.run(["sh", "-ec", commands], cwd=bot, env=env, check=True, capture_output=True)
    shutil.rmtree(library)
    checked(bot, code=0)


@pytest.mark.parametrize("build", ["npm install left-pad", nightly("curl -sS http://localhost:9/")])
def test_a_build_that_tries_the_network_is_told_so(tmp_path, build):
    need("bwrap"), need(build.split()[0])
    command = (
        f"env npm_config_registry=http://localhost:9 {build}"  # The sandbox's own, where nothing listens.
    )
    assert "tried the network" in checked(entry(tmp_path / "bot", build=command), code=1)["builds"]["detail"]
