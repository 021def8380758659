"""The settings that describe one call, one paged listing, or one log of changes."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from tomllib import loads
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt

from andes.adapters.kit.mapping import templates
from andes.adapters.kit.mapping.errors import MappingError, under
from andes.adapters.kit.mapping.expressions import Expression
from andes.adapters.kit.mapping.templates import Values
from andes.platform.settings import Section, matching

T = TypeVar("T")
_TRY_AGAIN = (401, 408, 429, 502, 503, 504)


def _final_status(status: int) -> int:
    if status in _TRY_AGAIN:
        raise ValueError(f"{status} always means that the call is to be tried again")
    return status


# TOML has no null, so `false` says that the system lacks the call.
OrFalse = Annotated[T | None, BeforeValidator(lambda value: None if value is False else value)]
HttpStatuses = Sequence[Annotated[int, Field(ge=400, le=599), AfterValidator(_final_status)]]
Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
Paging = Literal["none", "cursor", "page", "offset", "link"]
_HeaderName = Annotated[str, matching(r"[A-Za-z0-9_-]+", "a header's name")]
_HeaderValue = Annotated[str, matching(r"[ -~]*", "one line of ASCII text")]


def fixed_api(package: str) -> dict[str, Any]:
    """The mapping that an adapter uses for each call that the configuration does not map."""
    return loads(files(package).joinpath("fixed_api.toml").read_text("utf-8"))


class HttpRequest(NamedTuple):
    # Percent-encoded.
    path: str
    query: Mapping[str, str]
    headers: Mapping[str, str]
    body: object


class Call(Section):
    method: Method
    path: Annotated[str, matching(r"/[^?#]*", "a path that starts with /, and put its parameters in `query`")]
    query: dict[str, Any] = Field(default_factory=dict)
    headers: dict[_HeaderName, _HeaderValue] = Field(default_factory=dict)
    body: Any = None
    omit_nulls: bool = False

    def request(self, values: Values) -> HttpRequest:
        with under("path"):
            path = templates.path(self.path, values)
        with under("body"):
            body = templates.body(self.body, values, omit_nulls=self.omit_nulls)
        return HttpRequest(path, self._parameters("query", values), self._parameters("headers", values), body)

    def check(self, example: Values, *sparser: Values, must_use: Mapping[str, str] | None = None) -> set[str]:
        """Builds the request from each example, and returns the names that it uses.

        The first example has every field. `must_use` gives the reason why each of some names is needed.
        """
        used: set[str] = set()
        for key in ("path", "query", "headers", "body"):
            with under(key):
                templates.check(getattr(self, key), example, used)
        for values in (example, *sparser):
            self.request(values)
        for name, reason in (must_use or {}).items():
            if name not in used:
                raise MappingError(f"the request does not use {name}, {reason}")
        return used

    def _parameters(self, key: Literal["query", "headers"], values: Values) -> dict[str, str]:
        found = {}
        for name, template in getattr(self, key).items():
            with under(key, name):
                if (value := templates.parameter(template, values, is_header=key == "headers")) is not None:
                    found[name] = value
        return found


class Write(Call):
    """A call that the system may refuse for good."""

    refused: HttpStatuses = (400, 409, 422)
    # For a system that refuses with a 2xx status.
    refused_if: Expression | None = None
    code: Expression | None = None


class Read(Call):
    method: Method = "GET"
    items: Expression = Expression("@")


class Lookup(Read):
    """Finds what the system holds under our order id."""

    order_id: Expression
    # Empty by default, since a wrong path gets 404 too, and everything would then be sent again.
    not_found: HttpStatuses = ()

    def check_lookup(self) -> None:
        self.check({"orderId": "ord_1"}, must_use={"orderId": "which is what it must look for"})


class Listing(Read):
    paging: Paging
    next: Expression | None = None
    first_page: int | str | None = None
    page_size: PositiveInt = 100

    @property
    def start_page(self) -> int | str | None:
        return {"page": 1, "offset": 0}.get(self.paging) if self.first_page is None else self.first_page

    def check_listing(self, example: Values | None = None, must_use: Mapping[str, str] | None = None) -> None:
        if (self.paging in ("cursor", "link")) != (self.next is not None):
            raise MappingError('it is needed with paging = "cursor" or "link", and only then', "next")
        if self.paging in ("page", "offset") and isinstance(self.first_page, str):
            raise MappingError("write a number", "first_page")
        values, needed = {**(example or {}), "pageSize": self.page_size}, dict(must_use or {})
        if self.paging in ("cursor", "page", "offset"):
            values["page"], needed["page"] = 1, "so every page would be the first"
        self.check(values, must_use=needed)


class ChangeLog(Listing):
    """A listing of what has changed since a position, oldest first."""

    paging: Paging = "none"
    position: Expression
    start: int | str | None = None

    @property
    def name(self) -> str:
        """Identifies this log. A stored position is used again only if the name is still the same."""
        return f"{self.path} {self.position.source}"

    def check_log(self) -> None:
        self.check_listing({"position": 1}, {"position": "so every poll would start from the beginning"})
        with under("start"):
            self.request({"position": self.start, "page": 1, "pageSize": self.page_size})
