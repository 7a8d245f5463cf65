"""faulty_main.py MODE N SKIP ARGS...: runs `ritual ARGS`, and breaks its Nth write.

`kill` ends the process there. `fail` gives that one write ENOSPC; `full` also gives it to every
later write that needs space. Writes to paths that match the pattern SKIP are not counted.
"""

import errno
import os
import re
import signal
import sys

BROKEN = "[write broken]"
NEEDS_SPACE = ("open", "os.mkdir", "os.link", "os.symlink")
OTHER_WRITES = ("os.rename", "os.remove", "os.rmdir", "os.truncate")
SPAWNS = ("os.posix_spawn", "subprocess.Popen")


def is_write(mode, event, args):
    if event == "open":
        return not isinstance(args[0], int) and args[2] & (os.O_WRONLY | os.O_RDWR)
    if event == "os.mkdir":
        return not os.path.isdir(args[0])
    # Git writes too, so being killed before each call of it is a case of its own.
    return event in NEEDS_SPACE + OTHER_WRITES or (mode == "kill" and event in SPAWNS)


def break_write(mode, target, skip):
    seen = 0

    def audit(event, args):
        nonlocal seen
        if not is_write(mode, event, args) or args[0] == os.devnull:
            return
        if not (skip and re.search(skip, str(args[0]))) and (seen := seen + 1) == target:
            os.write(2, f"{BROKEN} {event} {args[0]}\n".encode())
            if mode == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
        elif not (mode == "full" and seen >= target and event in NEEDS_SPACE):
            return
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(args[0]))

    sys.addaudithook(audit)


if __name__ == "__main__":
    sys.path.append(os.path.join(os.path.dirname(__file__), "../../scripts"))
    from ritualkit.cli.main import main

    caches = "__pycache__|/ritual/unpacked"
    break_write(sys.argv[1], int(sys.argv[2]), "|".join(filter(None, [sys.argv[3], caches])))
    sys.exit(main(sys.argv[4:]))
