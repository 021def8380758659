"""Calls one route of the operations API, for a command."""

from typing import Any
from urllib.parse import quote

from andes.cli import terminal


def ask(target: terminal.Target, method: str, *path: str | int, body: object = None, **query: str | int | None) -> Any:
    async def call() -> Any:
        from andes.cli.staff import staff_of

        # A dot is quoted too, or ".." would name another route.
        parts = (quote(str(part), safe="").replace(".", "%2E") for part in path)
        given = {name: value for name, value in query.items() if value is not None}
        async with staff_of(target) as staff:
            reply = await staff.call(method, "/v1/operations/" + "/".join(parts), params=given, json=body)
        return reply.json() if reply.content else None

    return terminal.run(call())


def moment(timestamp: str) -> str:
    return timestamp[:19].replace("T", " ")


def show(line: str, style: str | None = None) -> None:
    """Partners and staff wrote some of this text, so a control character is shown, not obeyed."""
    terminal.out.print("".join(c if c.isprintable() else repr(c)[1:-1] for c in line), style=style)


def warn_of_silence(document: Any) -> None:
    if silent := document["unavailable"]:
        terminal.err.print(f"This is incomplete. No answer from: {', '.join(silent)}.", style="yellow")
