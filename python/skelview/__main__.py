"""The `skelview` command."""

import signal
import sys

from . import _core
from ._setup import load_web_viewer, quiet_mesa


def main() -> int:
    # Python's own handler acts only between lines of Python, of which there are no more.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    load_web_viewer()
    with quiet_mesa():
        return _core.main(["skelview", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
