"""Everything that differs between installations. A section is needed only where its service runs."""

from datetime import timedelta
from typing import Annotated

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, IPvAnyNetwork, PositiveInt, SecretStr

from andes.channels import ChannelPolicy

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


class Oms(Section):
    url: str
    api_key: SecretStr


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
    oms: Oms

    def dsn(self, name: str) -> str:
        return self.databases[name].get_secret_value()
