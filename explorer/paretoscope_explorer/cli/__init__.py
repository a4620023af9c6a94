"""The command line. Each command is a module with `add_arguments(parser)` and `run(arguments)`."""

import argparse
import atexit
import gc
import importlib
import sys
from collections.abc import Sequence
from importlib.metadata import version

COMMANDS = {
    "serve": "open the explorer in a browser",
    "detect": "find the communities of a network file",
    "study": "run algorithms over networks and seeds",
    "compare": "rank algorithms from a table of runs",
}


def main(argv: Sequence[str] | None = None) -> int:
    # Importing and compiling make many objects and little garbage; looking for it takes a quarter of a start.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser("paretoscope", description="Multi-objective community detection.")
    parser.add_argument("--version", action="version", version=version("paretoscope"))
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if words[:1] == [name]:  # Only the chosen command pays for its imports.
            command = importlib.import_module(f"{__name__}.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(command=command.run)
    arguments = parser.parse_args(words)

    from paretoscope.errors import InputError
    from paretoscope_explorer.cli.process import Terminated, tell

    try:
        arguments.command(arguments)
    except InputError as error:
        from paretoscope.writing.command import as_flags

        tell(f"paretoscope: {error.worded(as_flags)}")
        return 2
    except Terminated as ending:
        return 128 + ending.number
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        return 141
    except (OSError, MemoryError) as error:
        tell(f"paretoscope: {error if isinstance(error, OSError) else 'There is not enough memory.'}")
        return 2
    return 0
