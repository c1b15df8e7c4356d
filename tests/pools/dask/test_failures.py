"""Workers and schedulers that go, come late, or are not what they should be."""

import socket
import subprocess

import pytest

from tests.pools.dask.cluster import Cluster
from tests.pools.dask.leagues import (
    faults,
    has_ended,
    held_league,
    log,
    running,
    stored,
    write,
)
from tests.runner.support import export
from tests.support import cardhall, cardhall_process, free_address, need, need_module, wait_for

IMPATIENT = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s"}
MATCH = ("match", "sipa", "house:simple", "house:random", "--deals", 2)


@pytest.mark.nightly
def test_workers_are_killed_and_replaced_and_each_game_is_stored_once(empty_cluster, home, tmp_path):
    cluster, league = empty_cluster, held_league(home, tmp_path)
    same_address = ("--worker-port", free_address().split(":")[1])
    workers = cluster.add_workers("first", flags=same_address) + cluster.add_workers("second")
    with running(league, cluster) as runner:
        wait_for(lambda: (tmp_path / "first").exists() and (tmp_path / "second").exists())
        bots = workers[0].children(recursive=True)
        workers[0].kill()
        wait_for(lambda: all(map(has_ended, bots)))
        # Dask offers a worker that has the address of a lost one that one's tasks.
        cluster.add_workers("again", flags=same_address)
        workers[1].kill()
        wait_for((tmp_path / "again").exists)
        (tmp_path / "go").touch()
        assert runner.wait(120) == 0
    assert len(bots) == 2
    assert (home / "said").read_text().count("a game will be played again") == 2
    assert sorted((tmp_path / "builds").read_text().split()) == ["again", "first", "second"]
    assert stored(home / "out") == 80
    assert faults(home / "out") == {}
    (tmp_path / "builds").unlink()  # The build names it, so it would count as one of the bot's files.
    cardhall("run", league, "--out", home / "local")
    assert export(home / "out") == export(home / "local")


@pytest.mark.nightly
def test_another_version_is_refused_at_the_start_and_later(empty_cluster, home, tmp_path):
    cluster, league = empty_cluster, held_league(home, tmp_path)
    old = {
        "PYTHONPATH": str(write(tmp_path / "old/cardhall/__init__.py", "__version__ = '0.0.1'").parents[1])
    }
    cluster.add_workers("old", env=old)
    said = cardhall("run", league, "--cluster", cluster.address, cwd=home, code=2).stderr
    assert "0.0.1" in said
    cluster.add_workers("sound")
    with running(league, cluster) as runner:
        wait_for((tmp_path / "sound").exists)
        cluster.add_workers("late", env=old)
        wait_for(lambda: (home / "said").read_text().count("is refused: it has Cardhall 0.0.1") == 2)
        (tmp_path / "go").touch()
        assert runner.wait(120) == 0
    assert log(home / "out", "a").count("on sound") == 80


@pytest.mark.nightly
@pytest.mark.long
@pytest.mark.parametrize("lost", ["scheduler", "worker"])
def test_a_run_that_loses_its_cluster_can_carry_on(empty_cluster, home, tmp_path, lost):
    cluster, league = empty_cluster, held_league(home, tmp_path)
    [worker] = cluster.add_workers("only")
    with running(league, cluster, {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "4s"}) as runner:
        wait_for(lambda: (tmp_path / "only").exists() and stored(home / "out"))
        bots = worker.children(recursive=True)
        (cluster.scheduler if lost == "scheduler" else worker).kill()
        assert runner.wait(60) == 2
    said = (home / "said").read_text()
    assert ("scheduler was lost" if lost == "scheduler" else "no worker that can play") in said
    assert "Traceback" not in said
    wait_for(lambda: all(map(has_ended, bots)))
    (tmp_path / "go").touch()
    assert "carrying on" in cardhall("run", league, "--out", home / "out").stderr
    assert stored(home / "out") == 80


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--cluster", "ucx://127.0.0.1:1"], "as HOST:PORT"),
        (["--cluster", "{free}"], "cannot reach a Dask scheduler"),
        (["--cluster", "tls://{free}"], "needs Dask's TLS settings"),
        (["--cluster", "{free}", "--trace"], "leave out --cluster"),
    ],
)
def test_bad_flags_are_refused(home, flags, message):
    flags = [flag.format(free=free_address()) for flag in flags]
    need_module("distributed")  # Or its defaults would be loaded within the setting, and undone with it.
    with need_module("dask").config.set({"distributed.comm.timeouts.connect": "200ms"}):
        said = cardhall(*MATCH, *flags, "--out", home / "out", code=2).stderr
    assert message in said
    assert "Traceback" not in said
    assert not (home / "out").exists()


def test_without_dask_it_names_the_extra(home):
    write(home / "dask.py", "raise ImportError")
    done = cardhall_process(
        *MATCH, "--cluster", free_address(), cwd=home, env={"PYTHONPATH": str(home)}, code=2
    )
    assert "cardhall[cluster]" in done.stderr


def tls_settings(folder, trusted=None):
    """Dask's settings for a new certificate that signs itself, as docs/cluster.md gives them."""
    folder.mkdir()
    words = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=cardhall -keyout key.pem -out cert.pem"
    subprocess.run([need("openssl"), *words.split()], cwd=folder, check=True, capture_output=True)
    settings = {"REQUIRE_ENCRYPTION": "True", "TLS__CA_FILE": (trusted or folder) / "cert.pem"}
    for role in "SCHEDULER", "WORKER", "CLIENT":
        settings |= {f"TLS__{role}__CERT": folder / "cert.pem", f"TLS__{role}__KEY": folder / "key.pem"}
    return {f"DASK_DISTRIBUTED__COMM__{name}": str(value) for name, value in settings.items()}


@pytest.mark.nightly
def test_tls_admits_only_those_with_the_clusters_certificate(home, tmp_path):
    ours = tls_settings(tmp_path / "ours")
    stranger = tls_settings(tmp_path / "stranger", trusted=tmp_path / "ours")
    with Cluster(tmp_path / "cluster", env=ours, scheme="tls") as cluster:
        cluster.add_workers("only")
        words = [*MATCH, "--out", home / "out", "--cluster", f"tls://{cluster.address}"]
        assert "cannot reach" in cardhall_process(*words, env=stranger | IMPATIENT, code=2).stderr
        cardhall_process(*words, env=ours)
    assert stored(home / "out") == 4


@pytest.mark.nightly
@pytest.mark.parametrize(("flags", "env"), [([], IMPATIENT), (["--max-time", "2s"], {})])
def test_a_port_that_is_no_schedulers_is_given_up(home, flags, env):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        said = cardhall_process(
            *MATCH, "--cluster", address, *flags, "--out", home / "out", env=env, code=2
        ).stderr
    assert "cannot reach a Dask scheduler" in said
    assert "Traceback" not in said
