"""What the commands share: the data folder, and one clear message for a failure."""

from typing import Any

import click

from perildice.errors import Refused, Unavailable
from perildice.referee import Referee
from perildice.settings import Settings, read_settings
from perildice.store import open_store


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (Refused, Unavailable) as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}.") from None


def _remember_data(ctx: click.Context, _: click.Parameter, folder: str | None) -> None:
    if folder:
        ctx.meta["perildice.data"] = folder


data_option = click.option(
    "--data",
    metavar="DIR",
    expose_value=False,
    callback=_remember_data,
    help="The data folder. By default PERILDICE_DATA, or else your user's data folder.",
)


@click.group("perildice", cls=Commands)
@data_option
@click.version_option(package_name="perildice")
def main() -> None:
    """Dice games for Second Life and OpenSimulator."""


def settings() -> Settings:
    return read_settings(click.get_current_context().meta.get("perildice.data"))


def open_referee() -> Referee:
    chosen = settings()
    store = open_store(chosen)
    click.get_current_context().call_on_close(store.close)
    return Referee(store, chosen)
