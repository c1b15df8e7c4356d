"""Archives as different systems and people make them."""

import bz2
import io
import stat
import tarfile
import zipfile

from tests.runner.support import TROUBLE

FILES = {
    "bot.toml": 'run = "./start"\n',
    "start": "#!/bin/sh\nexec python3 -S src/bot.py\n",
    "src/bot.py": TROUBLE.read_text(),
    "src/é.txt": "",
}


def under(top, files=FILES):
    return {f"{top}/{name}": text for name, text in files.items()}


class _Unflagged(zipfile.ZipInfo):
    """macOS writes names in UTF-8, and does not say so."""

    def _encodeFilenameFlags(self):
        return self.filename.encode(), self.flag_bits


def write_zip(path, files, links=None, system=3, info=zipfile.ZipInfo):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in (files | (links or {})).items():
            member = info(name)
            member.create_system = system
            mode = (
                stat.S_IFLNK
                if name in (links or {})
                else stat.S_IFDIR
                if name.endswith("/")
                else stat.S_IFREG
            )
            member.external_attr = (mode | 0o644) << 16 if system == 3 else 0x20
            archive.writestr(member, text, zipfile.ZIP_DEFLATED)
    return path


def member(name, kind, **fields):
    info = tarfile.TarInfo(name)
    info.type = kind
    for key, value in fields.items():
        setattr(info, key, value)
    return info


def write_tar(path, files, compression="gz", others=()):
    with tarfile.open(path, f"w:{compression}", pax_headers={"comment": "0" * 40}) as archive:
        for name, text in files.items():
            archive.addfile(member(name, tarfile.REGTYPE, size=len(text.encode())), io.BytesIO(text.encode()))
        for other in others:
            archive.addfile(other)
    return path


def sparse_tar():
    """As `tar -S` packs a file with six holes: two of them are listed in a second block of the header."""
    header = bytearray(member("holes", tarfile.GNUTYPE_SPARSE, size=6 * 512).tobuf(tarfile.GNU_FORMAT))
    parts = [b"%011o\0%011o\0" % (part * 1024, 512) for part in range(6)]
    header[386:495] = b"".join(parts[:4]) + b"\1%011o\0" % (6 * 1024)
    header[148:156] = b" " * 8
    header[148:155] = b"%06o\0" % sum(header)
    return bytes(header) + b"".join(parts[4:]).ljust(512, b"\0") + b"x" * (6 * 512) + bytes(1024)


def bzip2_bomb():
    """A zip that declares 1,000 bytes and holds 320 MB. It repeats one block, which is quick to make."""
    stream = bz2.compress(bytes(10_000_000))
    bits = f"{int.from_bytes(stream[4:]):0{8 * len(stream) - 32}b}"
    repeated = bits[: bits.rindex(f"{0x177245385090:048b}")] * 32  # Up to the mark of the stream's end.
    data = stream[:4] + int(repeated, 2).to_bytes(len(repeated) // 8)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("weights", data)
        archive.filelist[0].compress_type, archive.filelist[0].file_size = zipfile.ZIP_BZIP2, 1000
    return file.getvalue()


def _macos(path, files):
    clutter = {"bot/": "", "bot/.DS_Store": "x", "__MACOSX/bot/._bot.toml": "x"}
    return write_zip(path, clutter | under("bot", files), info=_Unflagged)


def _windows(path, files):
    return write_zip(
        path, {name.replace("/", "\\"): text for name, text in under("my bot", files).items()}, system=0
    )


# Each kind's suffix, and how it is made.
KINDS = {
    "flat": (".zip", write_zip),
    "windows": (".ZIP", _windows),
    "macos": (".zip", _macos),
    "github": (".zip", lambda path, files: write_zip(path, {"bot-main/": ""} | under("bot-main", files))),
    "twice wrapped": (".zip", lambda path, files: write_zip(path, under("bot/bot", files))),
    "tar of a dot": (".tar", lambda path, files: write_tar(path, under(".", files), "")),
    "github tar": (".tar.gz", lambda path, files: write_tar(path, under("bot-main", files))),
    "macos tar": (".tgz", lambda path, files: write_tar(path, {"._bot": "x"} | under("bot", files))),
    "xz": (".tar.xz", lambda path, files: write_tar(path, files, "xz")),
    "misnamed": (".zip", write_tar),
}
