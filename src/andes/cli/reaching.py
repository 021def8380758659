"""How a command reaches a running layer."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from andes.operations.inspector import Inspector, inspecting
from andes.sandbox.folder import Folder


@contextmanager
def inspector_of(data: Path) -> Iterator[Inspector]:
    folder = Folder(data)
    folder.require_running()
    with inspecting(dict.fromkeys(folder.hosted(), folder.rpc_address), folder.password("rpc operations")) as inspector:
        yield inspector
