"""Everything that differs between installations. A section is needed only where its service runs."""

from datetime import time, timedelta
from typing import Annotated, Any, TypeVar

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, IPvAnyNetwork, PositiveInt, SecretStr, ValidationError

from andes.channels import ChannelPolicy
from andes.runtime.faults import Mistake

Key = Annotated[Base64Bytes, Field(min_length=32, max_length=32)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    def __repr_args__(self) -> tuple[()]:
        """Sections hold keys, which no traceback should print."""
        return ()


class Identity(Section):
    issuer: str
    jwks_url: str
    audience: str = "andes"


class Quotas(Section):
    """Requests a minute."""

    default: PositiveInt = 600
    partners: dict[str, PositiveInt] = {}


class Rpc(Section):
    # By service: `HOST:PORT` or `unix:PATH`.
    addresses: dict[str, str]
    # By caller.
    secrets: dict[str, SecretStr]


class Orders(Section):
    # By name. The last one encrypts.
    encryption_keys: dict[str, Key] = Field(min_length=1)
    digest_key: Key
    payments_key_name: str
    payments_public_key: Key


class Payments(Section):
    private_keys: dict[str, Key] = Field(min_length=1)
    stripe_api_key: SecretStr
    stripe_callback_secret: SecretStr
    stripe_api_url: str = "https://api.stripe.com"
    return_url: str


class Webhooks(Section):
    encryption_keys: dict[str, Key] = Field(min_length=1)
    # Where deliveries may go besides public addresses, such as `10.1.2.0/24`.
    allowed_networks: list[IPvAnyNetwork] = []
    allow_http: bool = False


class Settings(Section):
    # A DSN for each service and adapter, and one for `events`.
    databases: dict[str, SecretStr]
    identity: Identity
    rpc: Rpc
    quotas: Quotas = Quotas()
    channels: dict[str, ChannelPolicy] = {}
    longest_retry_wait: timedelta = timedelta(minutes=2)
    orders: Orders
    payments: Payments
    webhooks: Webhooks
    # Each is checked against its own adapter's settings.
    adapters: dict[str, dict[str, Any]] = {}
    # UTC, unless it has an offset.
    reconcile_at: time = time(3)

    def dsn(self, name: str) -> str:
        return self.databases[name].get_secret_value()


S = TypeVar("S", bound=Section)


def validated(section: type[S], values: object, at: str = "") -> S:
    """A mistake names its key, and never quotes its value."""
    try:
        return section.model_validate(values)
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, (at, *detail['loc']))).strip('.')}: {detail['msg']}" for detail in error.errors()
        )
        raise Mistake("\n  ".join(["The configuration cannot be used:", *faults])) from None
