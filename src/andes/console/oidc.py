"""The console as an OpenID Connect client, on Authlib: the authorization code flow, with PKCE."""

import asyncio
import json
import secrets
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import aiohttp
import httpx2
from authlib.common.urls import add_params_to_uri
from authlib.integrations.base_client import OAuthError
from authlib.integrations.httpx_client import AsyncOAuth2Client
from authlib.oidc.core import CodeIDToken
from joserfc import jws
from joserfc.errors import JoseError

from andes.platform.http.claims import Claims, is_for
from andes.platform.http.outbound import proxy_to_issuer
from andes.platform.http.tokens import REGISTRY, TokenVerifier
from andes.platform.runtime.clock import Clock
from andes.platform.settings import Console, Identity
from andes.shared.caller import Caller
from andes.shared.errors import Unavailable
from andes.shared.problems import Problem
from andes.shared.translation import N_, _
from andes_contracts.problems import Code

_TIMEOUT_SECONDS = 10
_METADATA_TRUSTED_FOR = timedelta(minutes=5)


class SignInFailed(Exception):
    """The message is shown to the person."""


@dataclass(frozen=True)
class SignInAttempt:
    """What the browser keeps while it is at the issuer."""

    destination: str
    state: str = field(default_factory=secrets.token_urlsafe)
    nonce: str = field(default_factory=secrets.token_urlsafe)
    verifier: str = field(default_factory=secrets.token_urlsafe)


@dataclass(frozen=True)
class Tokens:
    access: str
    refresh: str | None
    identity: str
    # When the access token ends, as a Unix time.
    expires: float


class OpenIdClient:
    def __init__(self, settings: Console, identity: Identity, http: aiohttp.ClientSession, clock: Clock) -> None:
        self._client_id = settings.client_id
        self._secret = settings.client_secret.get_secret_value() if settings.client_secret else None
        self._scope = " ".join(dict.fromkeys(["openid", *settings.scopes]))
        self._audience = settings.audience
        self._issuer = identity.issuer
        self._discovery_url = (
            settings.discovery_url or f"{identity.issuer.rstrip('/')}/.well-known/openid-configuration"
        )
        self._signed_in = f"{settings.url}/console/signed-in"
        self._signed_out = f"{settings.url}/console/signed-out"
        self._proxy = proxy_to_issuer(self._discovery_url)
        self._tls = ssl.create_default_context()
        self._clock = clock
        self._id_tokens = TokenVerifier(identity, self._person, http, clock)
        self._metadata: dict[str, Any] = {}
        self._metadata_until = clock.now()

    async def sign_in_url(self, attempt: SignInAttempt, *, silently: bool = False) -> str:
        """Asked silently, the issuer shows no page. It answers `login_required` if nobody is signed in there."""
        endpoint = (await self._discover())["authorization_endpoint"]
        async with self._oauth() as client:
            url, _ = client.create_authorization_url(
                endpoint,
                state=attempt.state,
                code_verifier=attempt.verifier,
                nonce=attempt.nonce,
                scope=self._scope,
                audience=self._audience,
                prompt="none" if silently else None,
            )
        return url

    async def redeem(self, code: str, attempt: SignInAttempt) -> Tokens:
        endpoint = (await self._discover())["token_endpoint"]
        async with self._oauth() as client:
            reply = await client.fetch_token(endpoint, code=code, code_verifier=attempt.verifier)
        tokens = self._tokens(reply, reply.get("id_token", ""))
        await self._check_id_token(tokens.identity, attempt)
        return tokens

    async def renew(self, tokens: Tokens) -> Tokens:
        if not tokens.refresh:
            raise SignInFailed(_("The issuer gave no refresh token."))
        endpoint = (await self._discover())["token_endpoint"]
        async with self._oauth() as client:
            reply = await client.refresh_token(endpoint, tokens.refresh)
        return self._tokens(reply, tokens.identity)

    async def sign_out(self, id_token: str | None, refresh_token: str | None) -> str:
        """Returns where the browser goes to end the issuer's session. Without an ID token, the issuer asks first."""
        metadata = await self._discover()
        if refresh_token and (revocation := metadata.get("revocation_endpoint")):
            async with self._oauth() as client:
                reply = await client.revoke_token(revocation, refresh_token, "refresh_token")
                if reply.is_server_error:
                    reply.raise_for_status()
        if "end_session_endpoint" not in metadata:
            return self._signed_out
        query = {"client_id": self._client_id, "post_logout_redirect_uri": self._signed_out}
        if id_token:
            query["id_token_hint"] = id_token
        return add_params_to_uri(metadata["end_session_endpoint"], query)

    async def _check_id_token(self, id_token: str, attempt: SignInAttempt) -> None:
        # The signature, issuer, audience and expiry are checked as those of every other token are, with the keys at
        # identity.jwks_url. The address in the issuer's metadata may be one that only browsers can reach.
        try:
            await self._id_tokens.verify(id_token)
        except Problem:
            raise SignInFailed(_("The issuer's ID token is not valid for this console.")) from None
        token = jws.extract_compact(id_token.encode(), registry=REGISTRY)
        expected = {"nonce": attempt.nonce, "client_id": self._client_id}
        claims = CodeIDToken(json.loads(token.payload), token.headers(), params=expected)
        try:
            claims.validate_nonce()
            claims.validate_azp()
        except JoseError:
            raise SignInFailed(_("The issuer's ID token belongs to another sign-in.")) from None

    def _person(self, id_token: Claims) -> Caller:
        if not is_for(id_token, {self._client_id}):
            raise Problem(Code.UNAUTHENTICATED)
        return Caller(str(id_token["sub"]))

    def _tokens(self, reply: Mapping[str, Any], id_token: str) -> Tokens:
        if "access_token" not in reply:
            raise SignInFailed(_("The issuer refused the sign-in (it gave no token)."))
        expires = self._clock.now().timestamp() + float(reply.get("expires_in", 60))
        return Tokens(reply["access_token"], reply.get("refresh_token"), id_token, expires)

    async def _discover(self) -> dict[str, Any]:
        if self._clock.now() >= self._metadata_until:
            async with self._oauth() as client:
                reply = await client.request("GET", self._discovery_url, withhold_token=True)
                if reply.is_server_error:
                    reply.raise_for_status()
                metadata = reply.json()
            if not isinstance(metadata, dict) or metadata.get("issuer") != self._issuer:
                raise SignInFailed(_("What console.discovery_url describes is not the issuer in identity.issuer."))
            self._metadata, self._metadata_until = metadata, self._clock.now() + _METADATA_TRUSTED_FOR
        return self._metadata

    def _auth_method(self) -> str:
        """Issuers disagree on how a secret with punctuation is encoded for Basic, so the form is preferred."""
        if self._secret is None:
            return "none"
        takes_form = "client_secret_post" in self._metadata.get("token_endpoint_auth_methods_supported", ())
        return "client_secret_post" if takes_form else "client_secret_basic"

    @asynccontextmanager
    async def _oauth(self) -> AsyncIterator[AsyncOAuth2Client]:
        """Authlib's client remembers the last tokens that it fetched, so each exchange gets a new one."""
        client = AsyncOAuth2Client(
            self._client_id,
            self._secret,
            token_endpoint_auth_method=self._auth_method(),
            revocation_endpoint_auth_method=self._auth_method(),
            redirect_uri=self._signed_in,
            code_challenge_method="S256",
            timeout=_TIMEOUT_SECONDS,
            verify=self._tls,
            proxy=self._proxy and str(self._proxy),
            trust_env=False,
        )
        try:
            async with client, asyncio.timeout(_TIMEOUT_SECONDS):
                yield client
        except OAuthError as error:
            raise SignInFailed(_("The issuer refused the sign-in ({error}).", error=error.error)) from None
        except (httpx2.HTTPError, TimeoutError, ValueError):
            raise Unavailable(N_("the token issuer")) from None
