"""The issuer's OpenID Connect side, for the console. Staff sign in with a link instead of a password."""

import hashlib
import json
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from joserfc import jws
from joserfc.errors import JoseError
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route
from yarl import URL

from andes.platform.http import page_language
from andes.platform.runtime.clock import Clock
from andes.platform.settings import Console
from andes.sandbox.configuration import ISSUER_PATH
from andes.sandbox.seed_data import CLIENTS
from andes.sandbox.simulators import pages
from andes.shared.translation import _, speaking

T = TypeVar("T")
ACCESS_SECONDS = 300


class _Tickets(Generic[T]):
    """Secrets that stand for something until they expire. A restart forgets them."""

    def __init__(self, lasts: timedelta, clock: Clock) -> None:
        self._lasts = lasts
        self._clock = clock
        self._held: dict[str, tuple[datetime, T]] = {}

    def give(self, meaning: T) -> str:
        now, ticket = self._clock.now(), secrets.token_urlsafe(24)
        while self._held and self._held[oldest := next(iter(self._held))][0] <= now:
            del self._held[oldest]
        self._held[ticket] = (now + self._lasts, meaning)
        return ticket

    def look(self, ticket: str) -> T | None:
        held = self._held.get(ticket)
        return held[1] if held and self._clock.now() < held[0] else None

    def take(self, ticket: str) -> T | None:
        meaning = self.look(ticket)
        self._held.pop(ticket, None)
        return meaning


@dataclass(frozen=True)
class _Grant:
    browser: str
    nonce: str
    challenge: str


class StaffSignIn:
    def __init__(
        self,
        url: str,
        console: Console,
        issuer: str,
        issue: Callable[[str, Mapping[str, Any], int], str],
        clock: Clock,
        link_command: str,
    ) -> None:
        self._link_command = link_command
        self._console = console
        self._issuer = issuer
        self._issue = issue
        self._url = f"{url}{ISSUER_PATH}"
        self._cookie = f"andes-sandbox-{URL(url).port}"
        # The secret in a sign-in link, and the one in a browser's cookie, each map to a client's name.
        self._links = _Tickets[str](timedelta(days=1), clock)
        self._browsers = _Tickets[str](timedelta(days=7), clock)
        self._codes = _Tickets[_Grant](timedelta(minutes=1), clock)
        self._refresh_tokens = _Tickets[_Grant](timedelta(days=1), clock)
        self.routes = [
            Route("/.well-known/openid-configuration", self._describe),
            Route("/enter", self._enter),
            Route("/authorize", self._authorize),
            Route("/leave", self._leave, methods=["GET", "POST"]),
        ]

    def link_for(self, client: str) -> str:
        return f"{self._url}/enter?link={self._links.give(client)}"

    def grant(self, form: Mapping[str, str]) -> Response:
        """The token endpoint, for the console's client."""
        if form.get("grant_type") == "refresh_token":
            refresh_token = form.get("refresh_token", "")
            grant = self._refresh_tokens.look(refresh_token)
        else:
            grant = self._redeem(form)
            refresh_token = self._refresh_tokens.give(grant) if grant else ""
        if not grant or not (client := self._browsers.look(grant.browser)):
            return JSONResponse({"error": "invalid_grant"}, 400)
        identity = {"aud": self._console.client_id, "nonce": grant.nonce, "sid": _session_id(grant.browser)}
        reply = {
            "token_type": "Bearer",
            "expires_in": ACCESS_SECONDS,
            "access_token": self._issue(client, CLIENTS[client], ACCESS_SECONDS),
            "id_token": self._issue(client, identity, ACCESS_SECONDS),
            "refresh_token": refresh_token,
        }
        return JSONResponse(reply, headers={"Cache-Control": "no-store"})

    def _redeem(self, form: Mapping[str, str]) -> _Grant | None:
        grant = self._codes.take(form.get("code", ""))
        expected = ("authorization_code", f"{self._console.url}/console/signed-in", grant and grant.challenge)
        given = (form.get("grant_type"), form.get("redirect_uri"), _digest(form.get("code_verifier", "")))
        return grant if given == expected else None

    async def _describe(self, request: Request) -> Response:
        return JSONResponse(
            {
                "issuer": self._issuer,
                "authorization_endpoint": f"{self._url}/authorize",
                "token_endpoint": f"{self._url}/token",
                "end_session_endpoint": f"{self._url}/leave",
                "jwks_uri": f"{self._url}/jwks",
                "response_types_supported": ["code"],
                "code_challenge_methods_supported": ["S256"],
            }
        )

    async def _enter(self, request: Request) -> Response:
        response = RedirectResponse(f"{self._console.url}/console/sign-in", 303)
        if request.method == "GET" and (client := self._links.take(request.query_params.get("link", ""))):
            response.set_cookie(self._cookie, self._browsers.give(client), path=ISSUER_PATH, httponly=True)
        return response

    async def _authorize(self, request: Request) -> Response:
        query, back = request.query_params, f"{self._console.url}/console/signed-in"
        asked = [query.get(name) for name in ("client_id", "redirect_uri", "response_type", "code_challenge_method")]
        if asked != [self._console.client_id, back, "code", "S256"] or not query.get("code_challenge"):
            return JSONResponse({"error": "invalid_request"}, 400)
        browser = request.cookies.get(self._cookie, "")
        with speaking(page_language.of(request.headers)):
            advice = _("The sandbox signs you in by a link, which works once. To get one, run this in a terminal:")
        answer = {"error": "login_required", "error_description": f"{advice} {self._link_command}"}
        if self._browsers.look(browser):
            answer = {"code": self._codes.give(_Grant(browser, query.get("nonce", ""), query["code_challenge"]))}
        return RedirectResponse(str(URL(back).with_query(state=query.get("state", ""), **answer)), 303)

    async def _leave(self, request: Request) -> Response:
        """As RP-Initiated Logout requires, the person is asked first unless an ID token names this session."""
        browser = request.cookies.get(self._cookie, "")
        named = _session_named_by(request.query_params.get("id_token_hint", ""))
        if self._browsers.look(browser) and request.method != "POST" and named != _session_id(browser):
            return pages.show(request, "sign_out.html")
        self._browsers.take(browser)
        return RedirectResponse(f"{self._console.url}/console/signed-out", 303)


def _digest(text: str) -> str:
    """SHA-256 in base64url, which is PKCE's S256 method."""
    return urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")


def _session_id(browser: str) -> str:
    """A digest, so that a token does not give away the browser's cookie."""
    return _digest(browser)


def _session_named_by(id_token: str) -> object:
    """Reads the session's id from an ID token. The id cannot be guessed, so the signature need not be checked."""
    try:
        return dict(json.loads(jws.extract_compact(id_token.encode()).payload)).get("sid")
    except (JoseError, ValueError, TypeError):
        return None
