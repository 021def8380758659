"""Who is signed in, from signing in to signing out."""

import secrets
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from andes.console.access import staff_roles
from andes.console.cookies import Cookies
from andes.console.oidc import OpenIdClient, SignInAttempt, SignInFailed, Tokens
from andes.platform.http.tokens import TokenVerifier
from andes.platform.runtime.clock import Clock
from andes.shared.caller import Caller
from andes.shared.errors import Unavailable
from andes.shared.problems import Problem
from andes.shared.translation import _

# An open page keeps renewing its token, so the issuer's idle limit alone would never end it.
LONGEST_SESSION = timedelta(hours=12)
_LONGEST_SIGN_IN = timedelta(minutes=30)
_RENEW_AHEAD_SECONDS = 30
# Several tabs may be signing in at once.
_ATTEMPTS_KEPT = 5
_LONGEST_DESTINATION = 500
SIGNED_OUT_PAGE = "/console/signed-out"
# The issuer's answer only has to survive one redirect.
_ANSWER_LASTS = timedelta(seconds=30)
# A page may stay open long after its session has ended, and its button must still end the issuer's.
_SIGN_OUT_FORM_LASTS = timedelta(days=30)


@dataclass(frozen=True)
class Session:
    person: Caller
    staff_roles: frozenset[str]
    tokens: Tokens
    csrf_token: str
    # A Unix time.
    ends: float
    # Whether the browser's cookie is out of date, and must be set again.
    changed: bool
    # The hidden fields of its Sign out button.
    sign_out_fields: dict[str, str]


def within_console(path: str) -> str:
    """A place to send the browser to, which is never another site."""
    ours = path.startswith(("/console/", "/console?")) and not path.startswith("/console/sign")
    return path if ours and len(path) <= _LONGEST_DESTINATION else "/console"


class Sessions:
    def __init__(self, client: OpenIdClient, access_tokens: TokenVerifier, cookies: Cookies, clock: Clock) -> None:
        self._client = client
        self._access_tokens = access_tokens
        self._cookies = cookies
        self._clock = clock

    async def begin(self, request: Request) -> Response:
        return await self._go_to_issuer(request, SignInAttempt(within_console(request.query_params.get("next", ""))))

    async def ask_issuer(self, request: Request) -> Response:
        """Asks whether this browser is signed in there, and comes back to the signed-out page with the answer."""
        return await self._go_to_issuer(request, SignInAttempt(SIGNED_OUT_PAGE), silently=True)

    async def _go_to_issuer(self, request: Request, attempt: SignInAttempt, *, silently: bool = False) -> Response:
        response = RedirectResponse(await self._client.sign_in_url(attempt, silently=silently), 303)
        attempts = [*(self._cookies.read(request, "attempts") or []), asdict(attempt)][-_ATTEMPTS_KEPT:]
        self._cookies.write(request, response, "attempts", attempts, _LONGEST_SIGN_IN)
        return response

    async def finish(self, request: Request) -> Response:
        query, attempts = request.query_params, self._cookies.read(request, "attempts") or []
        attempt = next((SignInAttempt(**kept) for kept in attempts if kept["state"] == query.get("state")), None)
        if attempt is None:
            raise SignInFailed(_("This sign-in took too long, or began in another browser."))
        response = RedirectResponse(attempt.destination, 303)
        if attempt.destination == SIGNED_OUT_PAGE:
            # We only asked whether the browser is signed in, so a code that came back is not redeemed.
            answer = "code" if "code" in query else query.get("error", "")[:100]
            self._cookies.write(request, response, "answer", answer or "nothing", _ANSWER_LASTS)
        else:
            ends = (self._clock.now() + LONGEST_SESSION).timestamp()
            self._write(request, response, await self._redeem(request, attempt), secrets.token_urlsafe(), ends)
            self._cookies.drop(request, response, "answer")
        if others := [kept for kept in attempts if kept["state"] != attempt.state]:
            self._cookies.write(request, response, "attempts", others, _LONGEST_SIGN_IN)
        else:
            self._cookies.drop(request, response, "attempts")
        return response

    async def _redeem(self, request: Request, attempt: SignInAttempt) -> Tokens:
        query = request.query_params
        if "code" not in query:
            raise SignInFailed(
                query.get("error_description") or _("The issuer answered {error}.", error=query.get("error"))
            )
        tokens = await self._client.redeem(query["code"], attempt)
        try:
            await self._access_tokens.verify(tokens.access)
        except Problem:
            raise SignInFailed(_("The issuer's access token is not for this API. Check its audience.")) from None
        return tokens

    async def current(self, request: Request) -> Session | None:
        """The current session, or None. Roles come from the token, so a revoked role ends when the token does."""
        if not (kept := self._cookies.read(request, "session")):
            return None
        tokens = before = Tokens(**kept["tokens"])
        seconds_left = tokens.expires - self._clock.now().timestamp()
        if seconds_left < _RENEW_AHEAD_SECONDS:
            try:
                tokens = await self._client.renew(tokens)
            except SignInFailed:
                # Another tab may have just spent the refresh token. This access token is good until it ends.
                pass
            except Unavailable:
                if seconds_left <= 0:
                    raise
        try:
            person = await self._access_tokens.verify(tokens.access)
        except Problem:
            return None
        changed, fields = tokens != before, self._sign_out_fields(kept)
        return Session(person, staff_roles(person), tokens, kept["csrf_token"], kept["ends"], changed, fields)

    def keep(self, request: Request, response: Response, session: Session) -> None:
        self._write(request, response, session.tokens, session.csrf_token, session.ends)

    def sign_out_fields(self, request: Request) -> dict[str, str]:
        """For the session in the cookie, even if its tokens have expired. Empty if there is none."""
        kept = self._cookies.read(request, "session")
        return self._sign_out_fields(kept) if kept else {}

    def _sign_out_fields(self, kept: dict[str, Any]) -> dict[str, str]:
        # The issuer needs the ID token, and the cookie may be gone by the time that the button is pressed.
        hint = self._cookies.seal("hint", kept["tokens"]["identity"], _SIGN_OUT_FORM_LASTS)
        return {"csrf": kept["csrf_token"], "hint": hint}

    async def leave_for_issuer(self, request: Request, hint: str) -> Response:
        """Sends the browser to end the issuer's session. It needs no session here, so it is safe to repeat."""
        if kept := self._cookies.read(request, "session"):
            tokens = Tokens(**kept["tokens"])
            onward = await self._client.sign_out(tokens.identity, tokens.refresh)
        else:
            onward = await self._client.sign_out(self._cookies.unseal("hint", hint), None)
        # The pages' content security policy forbids redirecting a form to another site, so use a Refresh header.
        return Response(headers={"Refresh": f"0; url={onward}"}, media_type="text/html")

    def _write(self, request: Request, response: Response, tokens: Tokens, csrf_token: str, ends: float) -> None:
        kept = {"tokens": asdict(tokens), "csrf_token": csrf_token, "ends": ends}
        self._cookies.write(request, response, "session", kept, timedelta(seconds=ends - self._clock.now().timestamp()))
