"""Makes the secrets that are the layer's own, as files that the configuration reads."""

import os
import secrets
from base64 import b64encode
from pathlib import Path

from andes.production.configuration import SEPARATOR
from andes.runtime.faults import Mistake
from andes.settings import RPC_CALLERS
from andes.storage.encryption import public_key_of


def write_new(folder: Path) -> list[str]:
    """Returns the files' names."""
    files = {key.replace(".", SEPARATOR): value for key, value in _fresh().items()}
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if found := [name for name in files if (folder / name).exists()]:
            raise Mistake(f"{folder} has {found[0]} already. Data that it encrypted would be lost with it.")
        for name, value in files.items():
            with open(folder / name, "x", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                print(value, file=file, flush=True)
                os.fsync(file.fileno())
    except OSError as error:
        raise Mistake(f"Cannot write in {folder}: {error.strerror}.") from None
    return list(files)


def _fresh() -> dict[str, str]:
    payments_key = secrets.token_bytes(32)
    keys = {
        "orders.encryption_keys.first": secrets.token_bytes(32),
        "orders.digest_key": secrets.token_bytes(32),
        "orders.payments_public_key": public_key_of(payments_key),
        "payments.private_keys.first": payments_key,
        "webhooks.encryption_keys.first": secrets.token_bytes(32),
    }
    return {
        **{key: b64encode(value).decode() for key, value in keys.items()},
        "orders.payments_key_name": "first",
        "telemetry.metrics_secret": secrets.token_urlsafe(32),
        **{f"rpc.secrets.{caller}": secrets.token_urlsafe(32) for caller in RPC_CALLERS},
    }
