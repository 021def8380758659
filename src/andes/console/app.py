"""Routes /console, and handles the session, role check, CSRF token and security headers of every request."""

import hmac
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import aiohttp
import structlog
from jinja2 import BaseLoader
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from andes.console import attention, forms, submissions, template_environment
from andes.console.api_client import ApiClient, ApiError
from andes.console.cookies import Cookies
from andes.console.oidc import OpenIdClient, SignInFailed
from andes.console.page_request import Handler, PageRequest, Pages, previous_page
from andes.console.pages import ALL_PAGES
from andes.console.sessions import SIGNED_OUT_PAGE, Session, Sessions
from andes.platform.crypto.encryption import Keyring
from andes.platform.http import page_language
from andes.platform.http.tokens import access_token_verifier
from andes.platform.runtime.clock import Clock
from andes.platform.settings import Settings, required
from andes.platform.telemetry import trace
from andes.shared.errors import Unavailable
from andes.shared.translation import LANGUAGES, N_, _, gettext, speaking

log = structlog.get_logger()

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_NOTICE_LASTS = timedelta(minutes=1)
_LONGEST_NOTICE = 1000
# The most bytes to read of a form from someone who is not signed in as staff.
_LARGEST_FROM_ANYONE = 1 << 20
_PERHAPS_SIGNED_IN = N_("You may still be signed in")


@dataclass(frozen=True)
class Extension:
    """More pages, and templates that fill the slots in the console's own pages."""

    pages: Pages
    templates: BaseLoader
    template_globals: Mapping[str, object]


class _TurnedAway(Exception):
    def __init__(self, status: int, title: str, detail: str, sign_out: dict[str, str] | None = None) -> None:
        self.status, self.title, self.detail, self.sign_out = status, title, detail, sign_out


class ConsoleApp:
    """Answers under /console, and hands all else to `beside`."""

    def __init__(
        self,
        beside: ASGIApp,
        configuration: Settings,
        http: aiohttp.ClientSession,
        clock: Clock,
        extension: Extension | None = None,
    ) -> None:
        settings, identity = configuration.console, configuration.identity
        self._beside = beside
        self._url = required(settings.url, "console.url")
        self._api = partial(ApiClient, http, settings.api_url or self._url)
        self._clock = clock
        keyring = Keyring(required(settings.session_keys or None, "console.session_keys"))
        self._cookies = Cookies(self._url, keyring, clock)
        access_tokens = access_token_verifier(configuration, http, clock)
        self._sessions = Sessions(OpenIdClient(settings, identity, http, clock), access_tokens, self._cookies, clock)
        self._templates = template_environment.environment(extension.templates if extension else None)
        self._templates.globals |= extension.template_globals if extension else {}
        endpoints: list[tuple[str, str, Callable[[Request], Awaitable[Response]]]] = [
            ("GET", "/console/assets/{name}", self._asset),
            ("POST", "/console/language", _choose_language),
            ("GET", "/console/sign-in", self._sessions.begin),
            ("GET", "/console/signed-in", self._sessions.finish),
            ("GET", "/console/session", partial(self._serve_page, _stay)),
            ("POST", "/console/sign-out", self._sign_out),
            ("GET", SIGNED_OUT_PAGE, self._signed_out),
        ]
        for pages in (*ALL_PAGES, *([extension.pages] if extension else [])):
            endpoints += [
                (method, path, partial(self._serve_page, handler)) for method, path, handler in pages.handlers
            ]
        endpoints += [
            (method, "/console/{rest:path}", partial(self._serve_page, _no_page)) for method in ("GET", "POST")
        ]
        routes = [Route(path, partial(self._answer, answer), methods=[method]) for method, path, answer in endpoints]
        self._router = Router(routes, redirect_slashes=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        ours = scope["path"] == "/console" or scope["path"].startswith("/console/")
        if not ours:
            await self._beside(scope, receive, send)
            return
        with speaking(page_language.of(Headers(scope=scope))):
            await self._router(scope, receive, send)

    async def _answer(self, endpoint: Callable[[Request], Awaitable[Response]], request: Request) -> Response:
        trace.adopt(trace.continue_from(None, None))
        try:
            response = await endpoint(request)
        except _TurnedAway as refusal:
            response = self._page_without_menu(request, refusal.status, refusal.title, refusal.detail, refusal.sign_out)
        except SignInFailed as failure:
            response = self._page_without_menu(request, 401, _("You are not signed in"), str(failure))
        except Unavailable as error:
            log.warning("console page unavailable", error=error)
            response = self._page_without_menu(
                request,
                503,
                _("Not available just now"),
                _("There is no answer from {system}. Try again shortly.", system=gettext(str(error))),
            )
        except ClientDisconnect:
            response = Response(status_code=400)
        except Exception as error:
            log.error("console page failed", error=error)
            detail = _("The log has the cause, under the correlation id {id}.", id=trace.current().correlation_id)
            response = self._page_without_menu(request, 500, _("Something went wrong"), detail)
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    async def _serve_page(self, handler: Handler, request: Request) -> Response:
        try:
            session = await self._staff_session(request)
        except (_TurnedAway, Unavailable):
            await self._keep_written(request)
            raise
        if session is None:
            return self._ask_to_sign_in(request)
        form = forms.Form()
        if request.method == "POST":
            form = await _form_of(request)
            await self._keep_written(request, form)
            _check_origin(form, session.csrf_token)
        notice = None if _is_refresh(request) else self._cookies.read(request, "notice")
        api = self._api(session.tokens.access)
        page_request = PageRequest(request, session, api, self._templates, self._clock.now(), form, notice)
        handle = partial(_handled, handler, page_request)
        response = await (
            submissions.handle_once(page_request, self._cookies, handle) if "pageId" in form.fields else handle()
        )
        # A background refresh shows no notice, so its notice would turn up on another page or replace a form's.
        if page_request.next_notice and not _is_refresh(request):
            tone, text = page_request.next_notice
            self._cookies.write(request, response, "notice", (tone, text[:_LONGEST_NOTICE]), _NOTICE_LASTS)
        elif notice:
            self._cookies.drop(request, response, "notice")
        if session.changed:
            self._sessions.keep(request, response, session)
        return response

    async def _staff_session(self, request: Request) -> Session | None:
        """None if the person can be sent to sign in, and then come back to this address."""
        session = await self._sessions.current(request)
        if session is None and (request.method == "POST" or _is_refresh(request)):
            raise _TurnedAway(401, _("Your session has ended"), _("Nothing was changed. Sign in, and try again."))
        if session and not session.staff_roles:
            detail = _(
                "{person} has no staff role. Ask whoever manages your accounts for one.", person=session.person.subject
            )
            raise _TurnedAway(403, _("The console is for staff"), detail, session.sign_out_fields)
        return session

    async def _keep_written(self, request: Request, form: forms.Form | None = None) -> None:
        """Keeps a refused form's text so that the error page can show it, unless another site sent the form."""
        if request.method == "POST" and request.headers.get("referer", "").startswith(f"{self._url}/console"):
            with suppress(forms.BadForm, ClientDisconnect):
                request.state.written = (form or await forms.read(request, _LARGEST_FROM_ANYONE)).written

    def _ask_to_sign_in(self, request: Request) -> Response:
        here = request.scope["raw_path"] + b"?" + request.scope["query_string"]
        # Use the configured address, since the issuer redirects there and the sign-in cookie must be on that host.
        return RedirectResponse(f"{self._url}/console/sign-in?{urlencode({'next': here.rstrip(b'?')})}", 303)

    async def _sign_out(self, request: Request) -> Response:
        form = await _form_of(request)
        _check_origin(form, self._sessions.sign_out_fields(request).get("csrf"))
        hint = form.fields.get("hint", "")
        try:
            response = await self._sessions.leave_for_issuer(request, hint)
        except (Unavailable, SignInFailed):
            detail = _("The token issuer did not answer, so your session there has not ended. Try again shortly.")
            response = self._page_without_menu(request, 503, _(_PERHAPS_SIGNED_IN), detail, {"hint": hint})
        self._cookies.drop(request, response, "session")
        self._cookies.drop(request, response, "answer")
        return response

    async def _signed_out(self, request: Request) -> Response:
        """Asks the issuer whether the person is really signed out, before the page says so.

        Anyone can open this address, and an issuer can send a person here who chose to stay signed in.
        """
        answer, sign_out = self._cookies.read(request, "answer"), self._sessions.sign_out_fields(request)
        if answer is None:
            return await self._sessions.ask_issuer(request)
        if answer == "login_required":
            response = self._page_without_menu(request, 200, _("You have signed out"), _("You can close this tab."))
            # Another tab may have renewed the cookie while this one was signing out.
            self._cookies.drop(request, response, "session")
        elif answer == "code":
            detail = _("Your session at the token issuer has not ended, so this browser can still enter the console.")
            response = self._page_without_menu(
                request, 200, _("You are still signed in"), " ".join([detail, _("Sign out here or there.")]), sign_out
            )
        else:
            detail = _(
                "Asked whether your session has ended, the token issuer answered {answer}. Sign out there too.",
                answer=answer,
            )
            response = self._page_without_menu(request, 200, _(_PERHAPS_SIGNED_IN), detail, sign_out)
        self._cookies.drop(request, response, "answer")
        return response

    async def _asset(self, request: Request) -> Response:
        name = request.path_params["name"]
        if name not in template_environment.assets():
            return Response(status_code=404)
        # An asset's URL includes its digest, so it can be cached for good.
        headers = {"Cache-Control": "max-age=31536000, immutable"}
        return Response(
            template_environment.assets()[name],
            headers=headers,
            media_type=template_environment.MEDIA_TYPES[Path(name).suffix],
        )

    def _page_without_menu(
        self, request: Request, status: int, title: str, detail: str, sign_out: dict[str, str] | None = None
    ) -> Response:
        """A page for someone who is not let in. Given the fields of a Sign out button, it shows one."""
        page = self._templates.get_template("without_menu.html")
        context = {
            "written": getattr(request.state, "written", []),
            "onward": previous_page(request) if request.method == "POST" else "/console",
        }
        return HTMLResponse(
            page.render(status=status, title=title, detail=detail, sign_out=sign_out, **context), status
        )


async def _handled(handler: Handler, page_request: PageRequest) -> Response:
    posted = page_request.request.method == "POST"
    try:
        return await handler(page_request)
    except ApiError as refusal:
        status, title, detail = refusal.status, refusal.title, refusal.explanation
        if status == 403 and page_request.may(refusal.operation_id):
            detail = _("The request's flow gives this to another role. The request's page says which.")
        if status == 503 and (silent := await attention.silent_services(page_request)):
            detail = f"{silent} {detail}"
    except Unavailable as error:
        log.warning("console page unavailable", error=error)
        status, title = 503, _("There is no answer from {system}", system=gettext(str(error)))
        detail = (
            _("It may have done what you asked, so look before you try again.") if posted else _("Try again shortly.")
        )
    if posted and status != 403 and not page_request.form.written:
        return page_request.back(f"{title}. {detail}", "bad")
    return page_request.show("problem.html", status, title=title, detail=detail)


async def _choose_language(request: Request) -> Response:
    """It needs no session, so that the pages for signing in and out can offer it too."""
    code = (await _form_of(request)).fields.get("language", "")
    return RedirectResponse(previous_page(request), 303, page_language.remembering(code) if code in LANGUAGES else None)


async def _stay(page_request: PageRequest) -> Response:
    """Handles a request to stay signed in. It has nothing to do, since any request renews the session."""
    return Response(status_code=204)


async def _no_page(page_request: PageRequest) -> Response:
    path = page_request.request.url.path
    if page_request.request.method == "GET" and path.endswith("/"):
        return page_request.go(path.rstrip("/"))
    return page_request.show("problem.html", 404, title=_("There is no such page"), detail=_("Check the address."))


def _is_refresh(request: Request) -> bool:
    return "x-live" in request.headers


async def _form_of(request: Request) -> forms.Form:
    try:
        return await forms.read(request)
    except forms.BadForm as error:
        raise _TurnedAway(
            error.status, _("The form cannot be read"), _("{cause} Nothing was changed.", cause=error)
        ) from None


def _check_origin(form: forms.Form, csrf_token: str | None) -> None:
    """Checks the form's CSRF token. `csrf_token` is None if there is no session for another site to misuse."""
    if csrf_token and not hmac.compare_digest(form.fields.get("csrf", "").encode(), csrf_token.encode()):
        detail = _("It came from another site or an earlier session, so nothing was changed. Reload its page.")
        raise _TurnedAway(403, _("That form is out of date"), detail)
