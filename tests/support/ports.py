"""Fixed loopback ports, apart for each pytest worker."""

import os

_USES = (
    "layer",
    "process",
    "listener",
    "second listener",
    "proxy",
    *(f"{kind} {n}" for kind in ("http", "rpc") for n in range(1, 5)),
)
_FIRST = int(os.environ.get("ANDES_TEST_PORTS", "21000"))


def of(use):
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    return _FIRST + 1000 * worker + _USES.index(use)
