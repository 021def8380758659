from typing import Annotated

import typer

from andes.cli import terminal
from andes.cli.terminal import out
from andes.runtime.faults import Mistake

app = typer.Typer(help="Messages that could not be handled.", no_args_is_help=True)
Service = Annotated[str, typer.Argument(help="As `andes dead-letters list` shows it.")]
Number = Annotated[int, typer.Argument(min=1, max=2**62)]


@app.command("list")
def list_(data: terminal.Data = terminal.DEFAULT_DATA, config: terminal.Config = None) -> None:
    """List them."""
    terminal.run(_list(terminal.Target(data, config)))


@app.command()
def replay(
    service: Service, number: Number, data: terminal.Data = terminal.DEFAULT_DATA, config: terminal.Config = None
) -> None:
    """Hand one to its service again."""
    terminal.run(_resolve(terminal.Target(data, config), service, number, discard=False))


@app.command()
def discard(
    service: Service, number: Number, data: terminal.Data = terminal.DEFAULT_DATA, config: terminal.Config = None
) -> None:
    """Delete one for good."""
    terminal.run(_resolve(terminal.Target(data, config), service, number, discard=True))


async def _list(target: terminal.Target) -> None:
    from andes.cli.reaching import inspector_of

    with inspector_of(target) as inspector:
        letters = await inspector.dead_letters()
    for letter in letters:
        out.print(f"{letter.service} {letter.id}  {letter.topic}  key {letter.key!r}: {letter.reason}")
    if not letters:
        out.print("There are no dead letters.")


async def _resolve(target: terminal.Target, service: str, number: int, *, discard: bool) -> None:
    from andes.cli.reaching import inspector_of

    with inspector_of(target) as inspector:
        if failure := await inspector.replay_dead_letter(service, number, discard=discard):
            raise Mistake(f"It failed again, and is still a dead letter: {failure}")
    out.print("Discarded." if discard else "Handled.")
