"""How to mend what `check-bot` finds, in the bot's own language where we can tell it."""

import os
import re
import shlex
import sys
from typing import NamedTuple

from cardhall_bots.house import WITHHELD
from cardhall_tournament.process.program import Program


class Language(NamedTuple):
    name: str
    programs: str  # A pattern, for the names of its tools.
    suffixes: tuple[str, ...]
    tips: dict[str, str]  # By the keys of _ADVICE.


_LANGUAGES = (
    Language(
        "Python",
        r"(python|pypy)[\d.]*",
        (".py",),
        {
            "flush": "for line in sys.stdin: ... print(json.dumps(reply), flush=True)",
            "id": 'json.dumps({"id": message["id"], "move": move})',
            "move": 'move = message["legal"][0]',
            "timeout": "time.monotonic() tells the time",
            "novelty": 'read fields by name, not with **message, and end with elif "id" in message:',
            "exit": "loop with for line in sys.stdin, and start threads with daemon=True",
            "stray": "print(..., file=sys.stderr)",
            "repeat": 'rng.seed(message["bot_seed"]), and sort any set of text before choosing from it',
        },
    ),
    Language(
        "JavaScript",
        r"node|nodejs|deno|bun|npm|npx",
        (".js", ".mjs", ".cjs", ".ts"),
        {
            "flush": "read lines with node:readline, and answer with console.log(JSON.stringify(reply))",
            "id": "JSON.stringify({ id: message.id, move })",
            "move": "move = message.legal[0]",
            "timeout": "performance.now() tells the time",
            "novelty": "end with else if (id !== undefined) console.log(JSON.stringify({ id }))",
            "exit": 'clear your timers, or add process.stdin.on("end", () => process.exit())',
            "stray": "console.error(...)",
            "repeat": "Math.random cannot be seeded; the starter has a generator that can",
        },
    ),
    Language(
        "Go",
        "go",
        (".go",),
        {
            "flush": "call Flush() on your bufio.Writer, or use json.NewEncoder(os.Stdout).Encode(reply)",
            "id": 'Encode(map[string]any{"id": message.ID, "move": move})',
            "move": "move := message.Legal[0]",
            "timeout": "time.Since(start) tells the time",
            "novelty": "leave out DisallowUnknownFields, and give the switch a default that answers any id",
            "exit": "return from main at io.EOF, or when scanner.Scan() is false",
            "stray": "log.Println(...)",
            "repeat": "rand.New(rand.NewSource(message.BotSeed)), and never rely on the order of a map",
        },
    ),
    Language(
        "Rust",
        "cargo|rustc",
        (".rs",),
        {
            "flush": "use println!, or call flush() on your BufWriter",
            "id": 'println!(r#"{{"id":{id},"move":"{choice}"}}"#)',
            "move": "let choice = &legal[0];",
            "timeout": "Instant::elapsed tells the time; build with --release",
            "novelty": "give the match a _ arm; with serde, drop deny_unknown_fields and add #[serde(other)]",
            "exit": "loop over stdin().lines(), or stop when read_line gives Ok(0)",
            "stray": "eprintln!(...)",
            "repeat": "seed your generator at start, and never rely on the order of a HashMap",
        },
    ),
    Language(
        "Java",
        "java|javac|mvn|gradlew?",
        (".java", ".jar"),
        {
            "flush": "out.println(reply); out.flush();",
            "id": r'''"{\"id\":" + id + ",\"move\":\"" + move + "\"}"''',
            "move": "String move = legal.get(0);",
            "timeout": "System.nanoTime() tells the time",
            "memory": "run java with -XX:+UseSerialGC, and an -Xmx well under the limit",
            "novelty": "give the switch a default; with Jackson, turn off FAIL_ON_UNKNOWN_PROPERTIES",
            "exit": "call System.exit(0) when readLine() gives null",
            "stray": "System.err.println(...)",
            "repeat": "random.setSeed(botSeed)",
        },
    ),
    Language(
        "C or C++",
        r"cc|gcc|clang|(c|g|clang)\+\+",
        (".c", ".cc", ".cpp"),
        {
            "flush": "fflush(stdout), or std::endl",
            "id": r'printf("{\"id\":%d,\"move\":\"%s\"}\n", id, move)',
            "move": "copy one of the strings in legal, without its quotes",
            "crash": "build with -g -fsanitize=address to see where",
            "timeout": "clock_gettime(CLOCK_MONOTONIC, ...) tells the time; build with -O2",
            "novelty": "use a real JSON reader, such as the starter's json.c, and lines of any length",
            "exit": "leave the loop when getline or fgets fails",
            "stray": "fprintf(stderr, ...)",
            "repeat": "srand(bot_seed)",
        },
    ),
)

_ADVICE = {
    "start": 'answer {"type":"hello","id":1,...} with {"id":1}, and flush. If it does, it must start sooner.',
    "flush": "read one line at a time, and flush standard output after each reply.",
    "id": "answer with one JSON object on one line, and copy the request's id into it, as a number.",
    "move": 'answer each act with a "move", one of the texts in its "legal".',
    "crash": "mend the error above. If there is none, do not exit after a game: more games follow.",
    "dies": 'mend the error above. If there is none, answer the first line with {"id":1} and keep reading.',
    "timeout": "answer within move_ms, and flush. Do slow set-up before you answer hello.",
    "memory": "stay within memory_mb, counting every process of the bot.",
    "novelty": "answer any message that has an id, and pass over unknown messages, fields and events.",
    "exit": "stop when standard input ends.",
    "stray": "write logs to standard error. A half line on standard output would spoil a reply.",
    "repeat": "take all randomness from bot_seed, or else a seed cannot bring back the same games.",
}
# As the system and each language's library say it.
_NO_NETWORK = re.compile(
    r"network is unreachable|connection refused|name resolution|name or service not known|address family"
    r"|E(NETUNREACH|CONNREFUSED|AI_AGAIN|NOTFOUND)|UnknownHostException|dial (tcp|udp)"
    r"|resolve host|couldn't connect|unknown host|failed to download"
    r"|could not transfer artifact|no matching distribution",
    re.IGNORECASE,
)


def language_of(bot: Program) -> Language | None:
    words = [os.path.basename(word) for word in (*bot.run, *bot.build)]
    for names in words, os.listdir(bot.dir) if bot.has_folder else []:
        for language in _LANGUAGES:
            if any(
                re.fullmatch(language.programs, name) or name.endswith(language.suffixes) for name in names
            ):
                return language
    return None


def _error_advice(detail: str, sandboxed: bool) -> str:
    """For the errors that come from where a bot runs, and not from its play."""
    if sandboxed and "Read-only file system" in detail:
        return "Fix: in the sandbox its folder is read-only. Write logs to standard error, and files to /tmp."
    if sandboxed and _NO_NETWORK.search(detail):
        return "Fix: the sandbox has no network. Put all that the bot needs in its folder."
    if sandboxed and "cardhall_bots.house.experts" in detail:
        return f"Fix: play by your own code. {WITHHELD}."
    if sandboxed and WITHHELD[:30] in detail:
        return "Fix: play by your own code. You may still build on house:simple."
    missing = re.search(r"No module named '(\w+)", detail)
    is_ours = missing and missing[1].startswith("cardhall")
    if is_ours and sandboxed:
        return "Fix: run it with python3. If it does, ask whoever runs the league to set libraries = []."
    if is_ours:
        return f"Fix: run it with the Python that has Cardhall installed: {shlex.quote(sys.executable)}"
    if missing and sandboxed:
        return f"Fix: put {missing[1]} in the bot's folder, or ask the organiser to add it to the libraries."
    if missing:
        return f"Fix: put {missing[1]} in the bot's folder, or install it for the Python that runs the bot."
    return ""


def requirements_advice(sandboxed: bool) -> str:
    where = (
        "ask the organiser to add it to the libraries, or bundle it in the bot's folder"
        if sandboxed
        else "install it"
    )
    return f"Fix: nothing is installed from this file. Delete a line that it does not need, or {where}."


def build_advice(detail: str, sandboxed: bool) -> str:
    if sandboxed and _NO_NETWORK.search(detail):
        return "Fix: the build tried the network, and the sandbox has none. Bundle what it downloads."
    where = "in a fresh copy of its folder" + ", with no network" * sandboxed
    return f"Fix: mend the error above. Its commands must work when typed {where}."


def fault_advice(bot: Program, kind: str, detail: str, sandboxed: bool) -> str:
    """For a kind of fault, or one of the finer topics that the checks tell apart. Empty if there is none."""
    if kind in ("illegal", "protocol"):
        kind = "stray" if kind == "protocol" and "1 MiB" in detail else "move"
    return _error_advice(detail, sandboxed) or (advice(bot, kind) if kind in _ADVICE else "")


def advice(bot: Program, topic: str) -> str:
    language = language_of(bot)
    if language and (tip := language.tips.get("flush" if topic == "start" else topic)):
        return f"Fix: {_ADVICE[topic]}\nIn {language.name}: {tip}"
    return f"Fix: {_ADVICE[topic]}"
