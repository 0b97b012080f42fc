"""`serve`."""

import click

from perildice import server
from perildice.cli.base import data_option, main, open_referee
from perildice.referee import Referee


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True, help="0 takes any free port.")
@click.option(
    "--workers", default=2, type=click.IntRange(1, 64), show_default=True, help="Processes: one for each core."
)
@data_option
def serve(host: str, port: int, workers: int) -> None:
    """Run the server, making or migrating its database."""
    listener = server.listen_on(host, port)
    referee = open_referee()
    shown_host = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    greeting = _what_next(referee, f"http://{shown_host}:{listener.getsockname()[1]}")
    server.serve(referee, listener, workers, lambda: click.echo(greeting))


def _what_next(referee: Referee, url: str) -> str:
    where = "PostgreSQL" if referee.settings.database_url else referee.settings.folder
    return (
        f"perildice is serving at {url}, with its data in {where}. Ctrl+C stops it.\n"
        "Next: give it a public address (docs/hosting.md), and write the scripts:\n"
        "  perildice kit --url https://YOUR-ADDRESS --out kit"
    )
