"""The commands of a live contest: the organiser's under `contest`, and `submit` and `connect`."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cardhall_tournament.cli import flags
from cardhall_tournament.errors import Refusal

ContestFile = Annotated[Path, Argument(metavar="FILE", help="A contest file.")]
ContestFolder = Annotated[
    Path | None,
    Option(
        "--out",
        metavar="DIR",
        help="The contest's folder, which by default is that of FILE. Give every command the same one.",
    ),
]
PublicUrl = Annotated[
    str | None,
    Option(
        "--url",
        metavar="URL",
        help="The address at which entrants reach the contest. It may have a path if the proxy strips that.",
    ),
]
ContestUrl = Annotated[str, Option(metavar="URL", help="The contest's address.")]


def new(
    folder: Annotated[
        Path,
        Argument(
            metavar="DIR",
            help="The contest's folder, which is made if need be. Nothing in it is overwritten.",
        ),
    ],
    game: Annotated[str, Option("--game", metavar="GAME", help="A game that `cardhall games` lists.")],
) -> None:
    """Write a contest file and an empty roster."""
    import shlex

    from cardhall_tournament.config.reading import at
    from cardhall_tournament.contest.contest_file import write_new

    with at("contest new"):
        file = write_new(folder, game)
    print(f"Wrote {file}. Put a name on each line of {folder / 'roster.csv'}, and then:\n")
    print(
        f"  cardhall contest serve {shlex.quote(str(file))}\n  cardhall contest keys {shlex.quote(str(file))}"
    )


def serve(
    file: ContestFile,
    http: Annotated[str, Option(metavar="ADDR", help="Serve the pages here.")] = "127.0.0.1:8080",
    out: ContestFolder = None,
    url: PublicUrl = None,
    tls_cert: Annotated[
        Path | None, Option(metavar="FILE", help="Serve TLS with this PEM certificate chain.")
    ] = None,
    tls_key: Annotated[Path | None, Option(metavar="FILE", help="The certificate's PEM key.")] = None,
    trusted_proxy: Annotated[
        list[str] | None,
        Option(
            metavar="NETWORK",
            help="Believe the X-Forwarded-For of a proxy at this address or in this network. By default "
            "only a proxy on this machine is believed. You can repeat it.",
        ),
    ] = None,
    no_sandbox: Annotated[
        bool,
        Option(
            "--no-sandbox",
            help="Play without the sandbox. Give this only if you trust every entrant with this machine.",
        ),
    ] = False,
    jobs: flags.Jobs = None,
    cluster: flags.ClusterAddress = None,
    metrics: flags.MetricsAddress = None,
) -> None:
    """Take uploads, and play the ladder and the final.

    It takes up changes to the contest file and the roster within a few seconds. After any stop, the same
    command carries on. It refuses to start without the sandbox, unless you give --no-sandbox.

    With --cluster the games are played on Dask, and the uploads are still checked on this machine. The
    cluster's limit of 2 GiB then counts every version that has played since the server started.
    """
    from cardhall.server.settings import HttpSettings, need_web_extra
    from cardhall_tournament.cli.words import cluster_address

    need_web_extra("contest serve")
    from cardhall_tournament.contest import serving

    clients = HttpSettings(
        tls_cert=tls_cert,
        tls_key=tls_key,
        trusted_proxies=tuple(trusted_proxy or ()),
        client_timeout=serving.UPLOAD_SECONDS,
        has_websockets=True,
    )
    scheduler = cluster_address(cluster) if cluster else ""
    how = serving.Hosting(http, _checked(url), metrics, clients, not no_sandbox, jobs, scheduler)
    serving.serve(file, out or file.parent, how)


def keys(
    file: ContestFile,
    out: ContestFolder = None,
    url: PublicUrl = None,
    organiser: Annotated[bool, Option("--organiser", help="Print only your own link.")] = False,
) -> None:
    """Print each entrant's key and link, as CSV.

    The columns are `name`, `key` and `link`, with the roster's own. By default the links have the address at
    which the contest was last served.
    """
    from cardhall_tournament.contest.setting_up import keys_csv, organisers_link, take_up
    from cardhall_tournament.contest.state import State
    from cardhall_tournament.store.contest.store import opened
    from cardhall_tournament.text import say

    url = _checked(url)
    take_up(file, out or file.parent)
    with opened(out or file.parent) as store:
        if not (url or State(store).url):
            say("warning: this contest has not been served yet, so give --url for the links")
        if organiser:
            print(organisers_link(store, url))
        else:
            sys.stdout.write(keys_csv(store, url).removeprefix("\ufeff"))


def sources(
    file: ContestFile,
    to: Annotated[Path, Option(metavar="DIR", help="A new or empty folder.")],
    out: ContestFolder = None,
) -> None:
    """Unpack the entries, to check their source for plagiarism.

    Each entry that counts gets a folder with its entrant's name, as Dolos, JPlag and MOSS expect.
    """
    from cardhall_tournament.contest.disk import served
    from cardhall_tournament.contest.sources import write_folders

    with served(out or file.parent) as store:
        print(f"{write_folders(store, out or file.parent, to)} entries are in {to}")


def publish(
    file: ContestFile,
    to: Annotated[Path, Option(metavar="DIR", help="A new or empty folder.")],
    out: ContestFolder = None,
) -> None:
    """Save a finished contest as a static site."""
    from cardhall_tournament.contest import publish

    publish.publish(out or file.parent, to)
    print(to / "index.html")


def submit(
    bot: Annotated[
        str,
        Argument(metavar="BOT", help="A folder or an archive with a bot.toml, `git:REF` or `git:REF:PATH`."),
    ],
    to: ContestUrl,
) -> None:
    """Upload a bot to a contest.

    Put your key in CARDHALL_KEY. The command waits for the checks, and exits with 0 if the bot now plays, and
    with 1 if it does not.
    """
    from cardhall_tournament.contest import submit
    from cardhall_tournament.text import printable, say

    client = submit.Client(to, _key(), say)
    try:
        upload = client.submit(submit.packed(bot))
    except submit.Refused as refusal:
        print(printable(f"The upload was refused: {refusal}"))
        raise Exit(1) from None
    if upload["status"] == "failed":
        print(
            printable(
                f"{upload['problem']}\n\nThe upload failed. Your last working version, if any, plays on."
            )
        )
        raise Exit(1)
    print(printable(f"Version {upload['version']} is accepted, and now plays for you."))


def connect(
    bot: Annotated[str, Argument(metavar="BOT", help="A command line, a folder, an archive or llm:MODEL.")],
    to: ContestUrl,
    jobs: Annotated[int, Option(metavar="N", min=1, max=16, help="Play this many games at once.")] = 1,
) -> None:
    """Play in a contest from this machine, as a remote bot.

    Put your key in CARDHALL_KEY. The command dials out by WebSocket, through the proxy in `https_proxy` if
    that is set, and connects again whenever the line drops. It exits with 0 when the final is over, with 1 if
    the bot fails its checks or is refused, and with 2 if the key or the address is wrong.
    """
    from cardhall_tournament.contest.remote import connecting
    from cardhall_tournament.contest.submit import Client, Refused
    from cardhall_tournament.text import printable, say

    try:
        connecting.connect(bot, Client(to, _key(), say), jobs)
    except Refused as refusal:
        print(printable(f"The bot cannot play: {refusal}"))
        raise Exit(1) from None
    print("The contest is over. Your page has your result.")


def _key() -> str:
    key = os.environ.get("CARDHALL_KEY", "").strip().rpartition("#")[2]
    if not (key.isascii() and key.isalnum()):
        raise Refusal("set CARDHALL_KEY to your key, which is the part of your link after the #")
    return key


def _checked(url: str | None) -> str | None:
    if url is not None and (not url.startswith(("http://", "https://")) or {*url} & {*"#? "}):
        raise Refusal("--url: write it like https://cup.example.com")
    return url


COMMANDS = (submit, connect)
HOSTING_COMMANDS = (new, serve, keys, sources, publish)
