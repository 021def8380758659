"""Generates Andes's own secrets, as files that the configuration reads."""

import os
import re
import secrets
from base64 import b64encode
from pathlib import Path

from andes.app.production.configuration import SEPARATOR
from andes.platform.crypto.encryption import public_key_of
from andes.platform.settings import RPC_CALLERS
from andes.shared.errors import UserError

_KEYRINGS = {name: f"{name}.encryption_keys" for name in ("orders", "webhooks", "flows")}
_KEYRINGS["sealing"] = "payments.private_keys"


def write_new(folder: Path) -> list[str]:
    """Returns the files' names."""
    return _write(folder, _fresh())


def add(folder: Path, keyring: str, name: str) -> str:
    """Makes one more key, and returns what to do next."""
    if keyring not in _KEYRINGS:
        raise UserError(f"There is no keyring called {keyring!r}. There are {', '.join(_KEYRINGS)}.")
    # The configuration reads files' names in lower case, and splits them at two underscores.
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,31}", name):
        raise UserError("A key's name is up to 32 lower-case letters, digits and hyphens.")
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder. Name the configuration's secrets_dir.")
    key = secrets.token_bytes(32)
    (file,) = _write(folder, {f"{_KEYRINGS[keyring]}.{name}": b64encode(key).decode()})
    if keyring != "sealing":
        return f"Made {folder / file}. Back it up, restart {keyring}, and run `andes keys rotate {keyring} {name}`."
    return (
        f"Made {folder / file}. Back it up, and restart payments. Then restart orders with:\n"
        f'  orders.payments_key_name = "{name}"\n'
        f'  orders.payments_public_key = "{b64encode(public_key_of(key)).decode()}"'
    )


def _write(folder: Path, values: dict[str, str]) -> list[str]:
    files = {key.replace(".", SEPARATOR): value for key, value in values.items()}
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if found := [name for name in files if (folder / name).exists()]:
            raise UserError(f"{folder} has {found[0]} already. Data that it encrypted would be lost with it.")
        for name, value in files.items():
            with open(folder / name, "x", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                print(value, file=file, flush=True)
                os.fsync(file.fileno())
    except OSError as error:
        raise UserError(f"Cannot write in {folder}: {error.strerror}.") from None
    return list(files)


def _fresh() -> dict[str, str]:
    payments_key = secrets.token_bytes(32)
    keys = {
        "orders.encryption_keys.first": secrets.token_bytes(32),
        "console.session_keys.first": secrets.token_bytes(32),
        "orders.digest_key": secrets.token_bytes(32),
        "orders.payments_public_key": public_key_of(payments_key),
        "payments.private_keys.first": payments_key,
        "webhooks.encryption_keys.first": secrets.token_bytes(32),
        "flows.encryption_keys.first": secrets.token_bytes(32),
        "flows.digest_key": secrets.token_bytes(32),
    }
    return {
        **{key: b64encode(value).decode() for key, value in keys.items()},
        "orders.payments_key_name": "first",
        "telemetry.metrics_secret": secrets.token_urlsafe(32),
        **{f"rpc.secrets.{caller}": secrets.token_urlsafe(32) for caller in RPC_CALLERS},
    }
