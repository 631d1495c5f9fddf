"""The command line: parse, call the library, hand the result to a view. Private."""

import gc
import logging
import signal
import sys
from collections.abc import Sequence

from oddsworth.cli.surroundings import forgiving, house_matplotlib
from oddsworth.core import process


def main() -> None:
    """The `oddsworth` program."""
    # Python would see Ctrl-C only after a compilation or an exact solve had returned. Files are
    # written in one step, so it is safe to let the signal end the process on the spot.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout, sys.stderr = forgiving(sys.stdout), forgiving(sys.stderr)
    house_matplotlib()
    # Start-up makes many objects and no garbage; exit has no need to sift through them either.
    gc.set_threshold(100_000)
    process.is_ours = True
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit status. Any refusal is one message and status 2."""
    import typer

    from oddsworth.cli.app import app
    from oddsworth.cli.output import Notices, complain
    from oddsworth.core.errors import OddsworthError

    log, notices = logging.getLogger("oddsworth"), Notices()
    log.setLevel(logging.INFO)
    log.addHandler(notices)
    try:
        return int(app(list(arguments), prog_name="oddsworth", standalone_mode=False) or 0)
    except OddsworthError as error:
        complain(str(error))
    except typer.TyperException as error:
        complain(f"{error.format_message()} (--help shows the usage.)")
    finally:
        log.removeHandler(notices)
    return 2
