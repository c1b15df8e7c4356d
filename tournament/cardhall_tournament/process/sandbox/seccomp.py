"""The filter on a sandboxed program's system calls."""

import errno
import os
import socket
import tempfile
from functools import cache
from typing import BinaryIO

from cardhall_tournament.errors import Failure

# These fail as on a kernel that was built without them, which runtimes are ready for.
_ABSENT = (
    *("io_uring_setup", "io_uring_enter", "io_uring_register", "userfaultfd", "bpf", "perf_event_open"),
    *("add_key", "request_key", "keyctl", "fanotify_init", "modify_ldt", "move_pages", "migrate_pages"),
    # What System V's objects hold belongs to no process, and so could not be measured.
    *("shmget", "msgget", "semget"),
)
_FORBIDDEN = (
    *("ptrace", "process_vm_readv", "process_vm_writev", "process_madvise", "pidfd_getfd", "kcmp"),
    *("mount", "umount2", "pivot_root", "chroot", "unshare", "setns", "open_by_handle_at"),
    *("fsopen", "fsconfig", "fsmount", "fspick", "open_tree", "move_mount", "mount_setattr"),
    *("init_module", "finit_module", "delete_module", "kexec_load", "kexec_file_load", "reboot"),
    *("swapon", "swapoff", "acct", "quotactl", "quotactl_fd", "syslog", "iopl", "ioperm"),
)
_XFS_IOCTLS = 0xFF00, ord("X") << 8  # A mask and a value. Other file systems take these too.


def filter_path() -> str:
    """Where a child of this process can read the compiled filter."""
    # A file that is opened anew has its own offset, so any number of sandboxes can start at once.
    return f"/proc/{os.getpid()}/fd/{_compiled().fileno()}"


@cache
def _compiled() -> BinaryIO:
    try:
        import pyseccomp as seccomp
    except (RuntimeError, OSError):
        raise Failure(
            "it needs libseccomp; install the package libseccomp2, or libseccomp on Fedora, Arch and Alpine"
        ) from None

    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    # Another ABI, such as 32-bit x86, has other numbers for the same calls.
    rules.set_attr(seccomp.Attr.ACT_BADARCH, seccomp.KILL_PROCESS)

    def answer(error: int, call: str, *conditions: object) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) != -1:  # An old libseccomp lacks some names.
            rules.add_rule(seccomp.ERRNO(error), call, *conditions)

    for call in _ABSENT:
        answer(errno.ENOSYS, call)
    for call in _FORBIDDEN:
        answer(errno.EPERM, call)
    # It seems to succeed, since `taskset` and some thread pools give up if it fails.
    answer(0, "sched_setaffinity")
    # These would fill a disk between two looks at it. Programs write the bytes instead.
    answer(errno.EOPNOTSUPP, "fallocate")
    answer(errno.ENOTTY, "ioctl", seccomp.Arg(1, seccomp.MASKED_EQ, *_XFS_IOCTLS))
    # Some of the other families, such as vsock, reach past a network namespace.
    families = {socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK}
    for call in "socket", "socketpair":
        answer(errno.EAFNOSUPPORT, call, seccomp.Arg(0, seccomp.GT, max(families)))
        for family in set(range(max(families))) - families:
            answer(errno.EAFNOSUPPORT, call, seccomp.Arg(0, seccomp.EQ, family))
    # It stays open for good. It is no memfd, because conda's Python has no os.memfd_create.
    program = tempfile.TemporaryFile()  # noqa: SIM115
    os.fchmod(program.fileno(), 0o444)  # This process may yet become another user.
    rules.export_bpf(program)
    return program
