"""A definition's canonical form, and its checksum. Any change to what this writes needs a new VERSION."""

import hashlib
from collections.abc import Mapping
from typing import Any

from andes.shared import strict_json

VERSION = 1
RETRY_DEFAULTS: Mapping[str, int] = {
    "maxAttempts": 5,
    "initialDelaySeconds": 1,
    "multiplier": 2,
    "maxDelaySeconds": 300,
}


def text(value: Any) -> str:
    """Writes a JSON value with sorted keys, no spaces, and numbers without exponents or trailing zeros."""
    return strict_json.encode(value, canonical=True)


def normalized(definition: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of a valid definition with its sets sorted, retry defaults spelled out, and empty options dropped."""
    result: dict[str, Any] = strict_json.decode(strict_json.encode(definition).encode())
    result.pop("$schema", None)
    _drop_empty(result, "startRoles", "staffOnlyData")
    result.get("startRoles", []).sort()
    result.get("staffOnlyData", []).sort()
    for state in result["states"]:
        _drop_empty(state, "terminal", "tasks")
        for task in state.get("tasks", ()):
            task.get("mimeTypes", []).sort()
    for transition in result["transitions"]:
        _drop_empty(transition, "automatic", "system", "roles", "notByStarter", "actions", "updates")
        transition.get("roles", []).sort()
        for action in transition.get("actions", ()):
            _drop_empty(action, "inputs")
            _drop_empty(action.get("onRefusal", {}), "updates")
            action["retry"] = {**RETRY_DEFAULTS, **action.get("retry", {})}
    return result


def form(definition: Mapping[str, Any]) -> str:
    return text(normalized(definition))


def checksum(definition: Mapping[str, Any]) -> str:
    return hashlib.sha256(form(definition).encode()).hexdigest()


def _drop_empty(part: dict[str, Any], *names: str) -> None:
    for name in names:
        if not part.get(name):
            part.pop(name, None)
