"""A system with a JSON API."""

import json
from collections.abc import Callable, Collection, Mapping
from typing import Annotated, Any

import aiohttp
from pydantic import Field, SecretStr, ValidationInfo, field_validator
from yarl import URL

from andes.adapters.kit.driver import DriverContext, PollingSettings
from andes.adapters.kit.oauth import OAuthSettings, OAuthTokens
from andes.platform.settings import Section, Url, matching
from andes.platform.telemetry import trace
from andes.shared import strict_json
from andes.shared.outages import bad_status, outage


class BasicSettings(Section):
    username: Annotated[str, matching(r"[^:]+", "a name with no colon")]
    password: SecretStr


class HttpSettings(PollingSettings):
    url: Url
    basic: BasicSettings | None = None
    oauth: OAuthSettings | None = None
    # It may go together with one of the other two, as API gateways often require.
    api_key: SecretStr | None = Field(default=None, validate_default=True)
    api_key_header: str = "X-Api-Key"

    @field_validator("oauth")
    @classmethod
    def _not_with_basic(cls, oauth: OAuthSettings | None, given: ValidationInfo) -> OAuthSettings | None:
        if oauth and given.data.get("basic"):
            raise ValueError("give either this or basic")
        return oauth

    @field_validator("api_key")
    @classmethod
    def _unless_other_credentials(cls, key: SecretStr | None, given: ValidationInfo) -> SecretStr | None:
        # One that failed its own validation is absent from the data, and has its own error.
        if key is None and all(given.data.get(name, True) is None for name in ("basic", "oauth")):
            raise ValueError("Field required, unless there is basic or oauth")
        return key


class HttpSystem:
    def __init__(self, name: str, settings: HttpSettings, context: DriverContext) -> None:
        self._name = name
        self._settings = settings
        self._http = context.http
        self._tokens = settings.oauth and OAuthTokens(name, settings.oauth, context.http, context.clock)
        self.protection = context.protection(name, settings.limits)

    async def call(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, str | int] | None = None,
        headers: Mapping[str, str] | None = None,
        body: object = None,
        refusals: Collection[int] = (),
        exact: bool = False,
    ) -> tuple[int, Any]:
        """Returns the status and the JSON. Any status but a 2xx or one of `refusals` is an outage.

        With `exact`, the path is sent as it is, already percent-encoded, and a Decimal in the body is a JSON number.
        """
        url = URL(self._base + path, encoded=exact).extend_query(query)
        encode: Callable[[Any], str] = strict_json.encode if exact else json.dumps

        def send(token: str | None) -> Any:
            data = None if body is None else aiohttp.JsonPayload(body, dumps=encode)
            all_headers = {"X-Correlation-Id": trace.current().correlation_id, **(headers or {})}
            # A redirect would carry the credentials to wherever it led.
            return self._http.request(
                method, url, data=data, headers=all_headers | self._credentials(token), allow_redirects=False
            )

        async with self.protection.call():
            try:
                token = await self._tokens.current() if self._tokens else None
                async with send(token) as reply:
                    if reply.status != 401 or not self._tokens:
                        return await self._read(reply, refusals)
                # The token has been revoked or has expired early. The system did nothing, so even a POST can go again.
                async with send(await self._tokens.current(but=token)) as reply:
                    return await self._read(reply, refusals)
            except (aiohttp.ClientError, strict_json.BadJson) as error:
                raise outage(self._name, type(error).__name__) from None

    def path_of(self, link: str) -> str | None:
        """The path and query with which to call a link that the system gave, or None if it leads elsewhere."""
        target = str(URL(f"{self._base}/").join(URL(link)))
        return target.removeprefix(self._base) if target.startswith(f"{self._base}/") else None

    @property
    def _base(self) -> str:
        return str(URL(self._settings.url)).rstrip("/")

    def _credentials(self, token: str | None) -> dict[str, str]:
        settings, headers = self._settings, {}
        if settings.api_key:
            headers[settings.api_key_header] = settings.api_key.get_secret_value()
        if basic := settings.basic:
            headers["Authorization"] = aiohttp.encode_basic_auth(basic.username, basic.password.get_secret_value())
        if token:
            headers["Authorization"] = f"Bearer {token}"
        return headers

    async def _read(self, reply: aiohttp.ClientResponse, refusals: Collection[int]) -> tuple[int, Any]:
        if reply.status // 100 != 2 and reply.status not in refusals:
            raise outage(self._name, bad_status(reply.status))
        if reply.status in refusals and not reply.content_type.endswith("json"):
            return reply.status, None
        return reply.status, strict_json.decode(await reply.read() or b"null")
