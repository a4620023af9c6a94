"""`paretoscope serve`: the explorer, in a browser."""

import argparse
import sys
import webbrowser

from paretoscope.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", help="a network to open on")
    parser.add_argument(
        "--port", type=int, default=5006, metavar="N", help="0 takes any free one (default 5006)"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--address", default="127.0.0.1", help="where to listen (default: this machine only)")


def run(arguments: argparse.Namespace) -> None:
    from paretoscope.jit import needs_compiling
    from paretoscope.reading import read

    network = None if arguments.file is None else read(arguments.file)
    if needs_compiling():
        print("Compiling, which takes a moment. Later starts use the cache.", file=sys.stderr)

    from panel.io.server import get_server

    from paretoscope_explorer.page import serve_page

    try:
        server = get_server(
            lambda: serve_page(network) and None,
            port=arguments.port,
            address=arguments.address,
            websocket_origin=["*"],
            location=False,
        )
    except OSError as error:
        raise InputError(str(error)) from None
    url = f"http://{arguments.address}:{server.port}/"
    print(f"Paretoscope is at {url}", file=sys.stderr, flush=True)
    server.start()
    if not arguments.no_browser:
        webbrowser.open(url)
    server.io_loop.start()
