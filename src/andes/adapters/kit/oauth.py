"""OAuth 2 client credentials: gets a token, and keeps it until shortly before it expires."""

import asyncio
from datetime import datetime, timedelta
from typing import Any, Literal

import aiohttp
from authlib.oauth2 import ClientAuth
from authlib.oauth2.rfc6749.parameters import prepare_token_request
from pydantic import BaseModel, Field, ValidationError

from andes.adapters.kit.driver import safe_code
from andes.platform.runtime.clock import Clock
from andes.platform.settings import Secret, Section, Url
from andes.shared.errors import Unavailable

_RENEW_EARLY = timedelta(seconds=30)


class OAuthSettings(Section):
    token_url: Url
    client_id: str
    client_secret: Secret
    scope: str | None = None
    audience: str | None = None
    auth_method: Literal["client_secret_basic", "client_secret_post"] = "client_secret_basic"


class _TokenReply(BaseModel):
    access_token: str | None = Field(default=None, pattern=r"^[ -~]+$")
    # Without it, the token is used until the system answers 401.
    expires_in: float | None = Field(default=None, ge=0, le=10**10)
    error: Any = None


class OAuthTokens:
    """Fetches and caches access tokens.

    Authlib builds the request, which is sent through the adapter's own session, and so through the same proxy.
    """

    def __init__(self, system: str, settings: OAuthSettings, http: aiohttp.ClientSession, clock: Clock) -> None:
        self._system = system
        self._settings = settings
        self._http = http
        self._clock = clock
        self._lock = asyncio.Lock()
        self._token: str | None = None
        self._renew_at: datetime | None = None

    async def current(self, *, but: str | None = None) -> str:
        """Returns a valid token, other than `but`, which was just rejected. Concurrent callers share one renewal."""
        async with self._lock:
            if self._token is None or self._token == but or (self._renew_at and self._clock.now() >= self._renew_at):
                self._token = None
                self._token, self._renew_at = await self._fetch()
            return self._token

    async def _fetch(self) -> tuple[str, datetime | None]:
        given, asked_at = self._settings, self._clock.now()
        form = prepare_token_request("client_credentials", scope=given.scope, audience=given.audience)
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Accept": "application/json"}
        client = ClientAuth(given.client_id, given.client_secret.get_secret_value(), given.auth_method)
        url, signed, form = client.prepare("POST", given.token_url, headers, form)
        async with self._http.post(url, data=form, headers=signed, allow_redirects=False) as reply:
            try:
                granted = _TokenReply.model_validate_json(await reply.read())
            except ValidationError:
                granted = _TokenReply()
        if reply.status != 200 or granted.access_token is None:
            reason = f", {safe_code(granted.error)}" if granted.error else ""
            raise Unavailable(f"{self._system}: oauth.token_url gave no token (status {reply.status}{reason})")
        if not granted.expires_in:
            return granted.access_token, None
        life = timedelta(seconds=granted.expires_in)
        return granted.access_token, asked_at + life - min(_RENEW_EARLY, life / 2)
