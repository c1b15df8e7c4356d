"""Any bytes give a bot's files or a refusal, within a cap on memory and time."""

import bz2
import gzip
import lzma
import os
import struct
import tarfile
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path
from random import Random
from tempfile import mkdtemp
from unicodedata import normalize

import psutil
import pytest

from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.stop import Stop, Stopped
from cardhall_tournament.versions import archives, unpacking
from cardhall_tournament.versions.commits import write_commit
from tests.runner.support import git
from tests.support import lacking, need
from tests.versions.archives import KINDS, bzip2_bomb, sparse_tar, under, write_tar, write_zip

FILES = {"bot.toml": 'run = "./start"\n', "start": "#!/bin/sh\n" * 60, "src/empty": ""}
DIGESTS = {name: sha256(text.encode()).hexdigest() for name, text in FILES.items()}
quick = pytest.mark.quick


def unpacked(path, data=None, most_bytes=1 << 30, stop=None):
    if data is not None:
        path.write_bytes(data)
    folder = Path(mkdtemp(dir=path.parent))
    return archives.unpack_archive(path, folder, most_bytes, stop or Stop()), folder


@quick
@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_a_changed_byte_of_a_compressed_tar_file_never_changes_a_file(tmp_path, compress):
    whole, rng, refused = compress(write_tar(tmp_path / "a", FILES, "").read_bytes()), Random(1), 0
    for place in [*rng.sample(range(len(whole)), 40), *range(len(whole) - 8, len(whole))]:
        changed = bytearray(whole)
        changed[place] ^= rng.randint(1, 255)
        try:
            assert unpacked(tmp_path / "a", changed)[0] == DIGESTS
        except Refusal:
            refused += 1
    assert refused >= 40


@quick
@pytest.mark.parametrize("compression", ["", "gz", "bz2", "xz", "zip"])
def test_an_archive_that_is_cut_short_is_refused(tmp_path, compression):
    path = tmp_path / "a"
    whole = (
        write_zip(path, FILES) if compression == "zip" else write_tar(path, FILES, compression)
    ).read_bytes()
    end = len(whole) if compression else len(whole.rstrip(b"\0")) + 512
    for size in [*range(0, end, 512), *Random(2).sample(range(end), 25), end - 1]:
        with pytest.raises(Refusal, match="damaged"):
            unpacked(path, whole[:size])


@quick
@pytest.mark.parametrize("damage", [b"x", bytes(512)], ids=["a byte", "blank"])
def test_a_tar_file_with_a_damaged_header_is_refused(tmp_path, damage):
    whole = write_tar(tmp_path / "a", FILES, "").read_bytes()
    place = whole.index(b"start\0")
    with pytest.raises(Refusal, match="damaged"):
        unpacked(tmp_path / "a", whole[:place] + damage + whole[place + len(damage) :])


@quick
def test_a_zip_with_a_changed_file_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a", "w") as archive:
        archive.writestr("weights", "12345")
    with pytest.raises(Refusal, match="damaged"):
        unpacked(tmp_path / "a", (tmp_path / "a").read_bytes().replace(b"12345", b"12346"))


@quick
def test_a_sparse_tar_file_is_unpacked_whole_or_refused(tmp_path):
    _, folder = unpacked(tmp_path / "a", sparse_tar())
    assert (folder / "holes").read_bytes() == (b"x" * 512 + bytes(512)) * 6
    with pytest.raises(Refusal, match="damaged"):
        unpacked(tmp_path / "a", sparse_tar()[:700])


@quick
@pytest.mark.parametrize("name", ["PKG-INFO", "PK\3\4", "BZh91AY"])
def test_a_tar_file_may_begin_with_any_name(tmp_path, name):
    with tarfile.open(tmp_path / "a", "w", format=tarfile.USTAR_FORMAT) as archive:
        archive.addfile(tarfile.TarInfo(name))
    assert [*unpacked(tmp_path / "a")[0]] == [name]


@quick
def test_a_name_in_a_windows_code_page_is_read_from_its_unicode_field(tmp_path):
    name = "\u0432\u0435\u0441\u0430.txt"
    stored, info = name.encode("cp866"), zipfile.ZipInfo("XXXX.txt")
    field = struct.pack("<BL", 1, zlib.crc32(stored)) + name.encode()
    info.create_system, info.extra = 0, struct.pack("<HH", 0x7075, len(field)) + field
    with zipfile.ZipFile(tmp_path / "a", "w") as archive:
        archive.writestr(info, "1")
    _, folder = unpacked(tmp_path / "a", (tmp_path / "a").read_bytes().replace(b"XXXX.txt", stored))
    assert os.listdir(folder) == [name]


@quick
@pytest.mark.parametrize("kind", ["macos", "macos tar"])
def test_an_accent_that_is_stored_apart_is_found_as_the_bot_spells_it(tmp_path, kind):
    typed, pasted = "stratégie.py", normalize("NFD", "données/é.txt")
    files = {"bot.toml": f"{typed} {pasted}", normalize("NFD", typed): "1", pasted: "2"}
    digests, folder = unpacked(KINDS[kind][1](tmp_path / "a", files))
    assert digests.keys() == under("bot", files).keys()  # As stored versions have them.
    assert [(folder / "bot" / name).read_text() for name in (typed, pasted)] == ["1", "2"]
    assert len([*folder.glob("bot/*.py")]) == 1


@quick
def test_a_zip_that_hides_its_size_is_refused_within_the_cap_and_the_next_is_unpacked(tmp_path):
    if not psutil.LINUX:
        lacking("only Linux holds a process to its memory")
    with pytest.raises(Refusal, match="256 MiB of memory"):
        unpacked(tmp_path / "a", bzip2_bomb())
    assert unpacked(write_zip(tmp_path / "a", FILES))[0] == DIGESTS


@quick
def test_too_many_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_FILES", 3)  # Which the unpacker's own process would not see.
    three, four = write_zip(tmp_path / "3", FILES), write_zip(tmp_path / "4", FILES | {"x": ""})
    assert archives.unpack_here(three, tmp_path / "three", 1 << 20) == DIGESTS
    assert "more than 3 files" in str(archives.unpack_here(four, tmp_path / "four", 1 << 20))


def endless(path):
    """Its files are sound, and are followed by 64 GiB of padding."""
    path.write_bytes(write_tar(path, FILES, "bz2").read_bytes() + bz2.compress(bytes(4 << 20)) * (16 << 10))
    return path


@quick
def test_an_archive_that_takes_too_long_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "SECONDS", 0.1)
    with pytest.raises(Refusal, match=r"more than 0\.1 s"):
        unpacked(endless(tmp_path / "a"), most_bytes=1 << 20)


def unpackers():
    children = psutil.Process().children()
    return [each for each in children if each.status() != "zombie" and archives.__name__ in each.cmdline()]


class _StopAfter(Stop):
    """Does something once the unpacking has been waited for."""

    def __init__(self, action):
        super().__init__()
        self._actions = [action, lambda _: None]

    def check(self):
        if self._actions:
            self._actions.pop()(self)
        super().check()


@quick
def test_a_stop_ends_the_unpacking_and_a_kill_is_not_the_archives_fault(tmp_path):
    path = endless(tmp_path / "a")
    with pytest.raises(Failure):
        unpacked(path, stop=_StopAfter(lambda _: [each.kill() for each in unpackers()]))
    with pytest.raises(Stopped):
        unpacked(path, stop=_StopAfter(Stop.request))
    assert unpackers() == []


@quick
def test_threads_unpack_at_once_and_share_their_processes(tmp_path):
    paths = [write_zip(tmp_path / f"{number}.zip", {str(number): ""}) for number in range(40)]
    before = len(unpackers())
    with ThreadPoolExecutor(2) as threads:
        assert [[*digests] for digests, _ in threads.map(unpacked, paths)] == [[each.stem] for each in paths]
    assert len(unpackers()) <= max(before, 2)


@pytest.mark.parametrize(("source", "cwd"), [("git:HEAD:bots/b*", "."), ("git:HEAD", "bots/b*")])
def test_the_attributes_at_the_top_of_a_repository_apply_to_a_bots_folder(tmp_path, source, cwd):
    need("git")
    files = under("bots/b*", {"weights.pt": "real", "notes.md": "", "x" * 120: ""}) | {"bots/b2/other": ""}
    files[".gitattributes"] = "*.pt filter=large\n/bots/*/notes.md export-ignore\n"
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    git(tmp_path, "init")
    # Git LFS is such a filter: the commit holds a stand-in for the file.
    git(tmp_path, "config", "filter.large.clean", "sed s/real/pointer/")
    git(tmp_path, "config", "filter.large.smudge", "sed s/pointer/real/")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "First")
    with open(tmp_path / "a", "w+b") as tar:
        write_commit(source, str(tmp_path / cwd), tar)
    digests, folder = unpacked(tmp_path / "a")
    assert (digests.keys(), (folder / "weights.pt").read_text()) == ({"weights.pt", "x" * 120}, "real")
