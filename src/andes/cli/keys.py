"""The `andes keys` commands."""

from pathlib import Path
from typing import Annotated

import typer

from andes.cli import terminal
from andes.cli.operations_api import ask, show
from andes.cli.terminal import DEFAULT_DATA, AsJson, Config, Data, Target

app = typer.Typer(help="Rotate the keys that encrypt stored data.", no_args_is_help=True)
Keyring = Annotated[str, typer.Argument(help="As `andes keys list` shows it.")]
Name = Annotated[str, typer.Argument(help="The key's name, such as second.")]


@app.command("list")
def list_(data: Data = DEFAULT_DATA, config: Config = None, as_json: AsJson = False) -> None:
    """Say what each key protects, and whether it may go."""
    listed = ask(Target(data, config), "GET", "keyrings")
    if as_json:
        terminal.print_json(listed)
        return
    from andes.platform.crypto.keyrings.columns import MOST_COUNTED

    for keyring in listed["items"]:
        for key in keyring["keys"]:
            values = f"{key['values']:,}{'+' if key['values'] >= MOST_COUNTED else ''}"
            show(f"{keyring['name']:10}{key['name']:12}{values:>11} values  {key['advice']}")


@app.command()
def new(
    keyring: Keyring,
    name: Name,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The configuration's secrets_dir.")],
) -> None:
    """Make one more key, as a file of secrets."""

    async def make() -> str:
        from andes.app.production import keys

        return keys.add(folder, keyring, name)

    terminal.out.print(terminal.run(make()))


@app.command()
def rotate(keyring: Keyring, name: Name, data: Data = DEFAULT_DATA, config: Config = None) -> None:
    """Encrypt with this key from now on, and re-encrypt the older data."""
    ask(Target(data, config), "POST", "keyrings", keyring, "rotate", body={"key": name})
    show("The older data is being re-encrypted. `andes keys list` says when the old key may go.")
