import pytest

from cardhall_tournament.check_bot.advice import advice, fault_advice
from cardhall_tournament.config.league import Limits
from cardhall_tournament.process.program import Program

pytestmark = pytest.mark.quick
BOT = Program(dir=".", run=("python3", "bot.py"), limits=Limits())


@pytest.mark.parametrize(
    ("kind", "detail", "topic"),
    [
        ("illegal", "'1 MiB' is no move of this game", "move"),
        ("protocol", "its reply has no move as text", "move"),
        ("protocol", "it wrote more than 1 MiB to standard output for one request", "stray"),
        ("timeout", "no reply in 50 ms", "timeout"),
    ],
)
def test_a_fault_gets_the_advice_for_its_cause(kind, detail, topic):
    assert fault_advice(BOT, kind, detail, sandboxed=False) == advice(BOT, topic)


def test_a_kind_of_fault_from_a_later_contest_gets_no_advice():
    assert fault_advice(BOT, "novelty-of-a-later-version", "", sandboxed=False) == ""
