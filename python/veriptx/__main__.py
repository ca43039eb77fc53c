"""The `veriptx` command."""

import os
import signal
import sys

PROGRAM = os.path.join(os.path.dirname(__file__), "bin", "veriptx")


def main() -> None:
    # Python ignores these, and the command would go on to.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(PROGRAM, ["veriptx", *sys.argv[1:]])


if __name__ == "__main__":
    main()
