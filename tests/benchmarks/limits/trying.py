"""A trial takes a value, and gives an exit code, seconds and output. 2 stands for any refusal or cut."""

import resource
import subprocess
import sys
import tempfile
import time

MEGA, MEMORY_BYTES, SECONDS = 10**6, 3 * 10**9, 300
PROSE = "The quick brown fox jumps over the lazy dog, and again.\n\n"


def prose(size):
    return (PROSE * (size // len(PROSE) + 1))[: size - 1] + "."


def nested(levels, wrap, inner):
    for level in range(levels):
        inner = wrap(inner, level)
    return inner


def banyan(*arguments, stdin=""):
    """Its exit code, seconds and output."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    with tempfile.TemporaryFile("w+") as typed, tempfile.TemporaryFile("w+") as said:
        typed.write(stdin)
        typed.seek(0)
        started, command = time.perf_counter(), [sys.executable, "-m", "banyan_desktop", *map(str, arguments)]
        process = subprocess.Popen(command, stdin=typed, stdout=said, stderr=said, preexec_fn=cap)
        process.wait()
        said.seek(0)
        return process.returncode, time.perf_counter() - started, said.read()


def padded(name, size, head, line, tail=""):
    """A file of exactly this size: rows that are mostly blank, so that the size is what is tried."""
    count = 1000 if line else 0
    with open(name, "w") as file:
        file.write(head)
        for number in range(count):
            file.write(line.replace("N", str(number)).rjust(size // (count + 1)))
        file.write(tail.rjust(size - file.tell()))
    return name


def whole_if(outcome, is_whole):
    """For a limit that cuts, where others refuse."""
    code, seconds, said = outcome
    return (code, seconds, said) if code or is_whole else (2, seconds, "The rest is left out.")
