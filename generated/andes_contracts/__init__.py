# Generated from specs/ by `nox -s generate`. Do not edit.
"""The contracts of Andes as Python: models, routes, topics, gRPC stubs and the bundled specs."""

import json
from importlib.resources import files
from typing import Any, Literal


def load_spec(
    name: Literal["openapi", "partner", "routing", "asyncapi", "flow-definition", "flow-catalogue", "flow-scenario"],
) -> dict[str, Any]:
    spec: dict[str, Any] = json.loads((files(__name__) / "specs" / f"{name}.json").read_bytes())
    return spec
