"""One request by a member of staff, as a page's handler sees it."""

import dataclasses
import re
import secrets
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from typing import Literal

from jinja2 import Environment
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from andes.console import access
from andes.console.api_client import ApiClient, ApiError
from andes.console.forms import Form
from andes.console.menu import MENU, Section
from andes.console.sessions import Session, within_console
from andes.shared.translation import _
from andes_contracts.problems import Code

Tone = Literal["good", "bad"]


@dataclasses.dataclass
class PageRequest:
    request: Request
    session: Session
    api: ApiClient
    templates: Environment
    now: datetime
    form: Form
    # `notice` comes from the form that led to this page, and `next_notice` is shown on the next page.
    notice: tuple[Tone, str] | None
    next_notice: tuple[Tone, str] | None = None
    # Each form on the page that is shown sends this back, which is how a double click is told from a new submission.
    page_id: str = dataclasses.field(default_factory=secrets.token_urlsafe)

    def path(self, name: str) -> str:
        return str(self.request.path_params[name])

    def query(self, name: str) -> str:
        return self.request.query_params.get(name, "").strip()

    def field(self, name: str) -> str:
        return self.form.fields.get(name, "").strip()

    def may(self, operation_id: str) -> bool:
        return access.may(self.session.person, operation_id)

    def require(self, operation_id: str) -> None:
        """Refuses a person who may not call the operation. It is for pages that do not call it with their token."""
        if not self.may(operation_id):
            problem = {"code": Code.ACCESS_DENIED, "title": _("A role is missing"), "detail": ""}
            raise ApiError(403, problem, operation_id)

    @property
    def menu(self) -> list[Section]:
        return [section for section in MENU if any(map(self.may, section.needs))]

    def show(self, template: str, http_status: int = 200, /, **context: object) -> Response:
        shared = {"page_request": self, "may": self.may, "now": self.now}
        return HTMLResponse(self.templates.get_template(template).render(**shared, **context), http_status)

    def go(self, path: str, notice: str | None = None, tone: Tone = "good") -> Response:
        self.next_notice = (tone, notice) if notice else self.notice
        return RedirectResponse(path, 303)

    def back(self, notice: str, tone: Tone = "good") -> Response:
        """Redirects to the page that had the form."""
        return self.go(previous_page(self.request), notice, tone)


def previous_page(request: Request) -> str:
    return within_console(re.sub(r"^https?://[^/]*", "", request.headers.get("referer", "")))


Handler = Callable[[PageRequest], Awaitable[Response]]


class Pages:
    """Handlers by method and path, under /console."""

    def __init__(self) -> None:
        self.handlers: list[tuple[str, str, Handler]] = []

    def get(self, path: str) -> Callable[[Handler], Handler]:
        return partial(self._add, "GET", path)

    def post(self, path: str) -> Callable[[Handler], Handler]:
        return partial(self._add, "POST", path)

    def _add(self, method: str, path: str, handler: Handler) -> Handler:
        self.handlers.append((method, f"/console{path}", handler))
        return handler
