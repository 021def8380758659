"""The settings that point the real services at the sandbox's own parts."""

from base64 import b64decode, b64encode
from collections.abc import Mapping

from andes.sandbox import cast
from andes.sandbox.folder import Folder
from andes.settings import Settings
from andes.storage.encryption import public_key_of

ISSUER_PATH = "/oauth"
GATEWAY_PATH = "/simulators/gateway"
OMS_PATH = "/simulators/oms"


def settings_for(folder: Folder, url: str, dsns: Mapping[str, str]) -> Settings:
    payments_key = folder.secret("payments key")
    return Settings.model_validate(
        {
            "databases": dsns,
            "identity": {"issuer": "urn:andes:sandbox", "jwks_url": f"{url}{ISSUER_PATH}/jwks"},
            "rpc": {
                "addresses": dict.fromkeys(dsns, folder.rpc_address),
                "secrets": {caller: folder.password(f"rpc {caller}") for caller in ("orders", "oms", "operations")},
            },
            "quotas": {"partners": cast.QUOTAS},
            "channels": cast.CHANNELS,
            "longest_retry_wait": 4,
            "orders": {
                "encryption_keys": {"first": folder.secret("personal data key")},
                "digest_key": folder.secret("digest key"),
                "payments_key_name": "first",
                "payments_public_key": b64encode(public_key_of(b64decode(payments_key))),
            },
            "payments": {
                "private_keys": {"first": payments_key},
                "stripe_api_key": f"sk_test_{folder.password('gateway')}",
                "stripe_callback_secret": f"whsec_{folder.password('gateway callbacks')}",
                "stripe_api_url": f"{url}{GATEWAY_PATH}",
                "return_url": url,
            },
            "webhooks": {
                "encryption_keys": {"first": folder.secret("webhooks key")},
                "allowed_networks": ["127.0.0.0/8", "::1/128"],
                "allow_http": True,
            },
            "oms": {"url": f"{url}{OMS_PATH}", "api_key": folder.password("oms")},
        }
    )
