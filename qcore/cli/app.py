"""Start the web app. It listens to this computer only, unless --serve is given."""

import socket
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

lazy from streamlit.web.cli import main as streamlit

from qcore.cli import flags, offers
from qcore.errors import InputError
lazy from qcore.hosts.streamlit.server import stay_offline

_PACKAGE = Path(__file__).parent.parent


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", metavar="N", help="default: the first free one from 8501")
    parser.add_argument("--serve", action="store_true", help="let anyone who can reach this computer use the app")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    offers.add_flags(parser)


def main(options: Namespace) -> None:
    address = "0.0.0.0" if options.serve else "127.0.0.1"
    port = _free_port(address, options.port)
    offers.offer_all(options)
    settings = {
        "server.address": address,
        "server.port": port,
        "logger.hideWelcomeMessage": True,
        "logger.level": "warning",
    }
    settings |= {"server.allowedHosts": "*"} if options.serve else {}
    settings |= {"server.headless": True} if options.no_browser else {}
    print(f"Qstep is at http://localhost:{port} (Ctrl-C stops it).", file=sys.stderr)
    if options.serve:
        print(
            f"Others on this network can open http://{socket.gethostname()}:{port}. There is no login.", file=sys.stderr
        )

    stay_offline()
    # In a wheel the app lies inside the package; in a checkout, beside it.
    script = next(path for folder in (_PACKAGE / "_app", _PACKAGE.parent) if (path := folder / "app.py").exists())
    streamlit(["run", str(script), *(f"--{name}={value}" for name, value in settings.items())], prog_name="streamlit")


def _free_port(address: str, wanted: str | None) -> int:
    first = flags.whole(wanted, "--port", 8501, 1, 65535)
    for port in [first] if wanted else range(first, first + 100):
        try:
            socket.create_server((address, port)).close()
        except OSError as error:
            reason = error.strerror
        else:
            return port
    raise InputError(f"Port {first} cannot be used: {reason}. Choose another with --port.")
