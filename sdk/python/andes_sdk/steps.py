"""Each operation is written once, as a generator of steps, and run by a blocking or an asyncio client."""

from collections.abc import AsyncIterator, Callable, Coroutine, Generator, Iterator
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, overload

if TYPE_CHECKING:
    from andes_sdk.clients import Andes, AsyncAndes

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Send:
    """Answered with the response."""

    request: dict[str, Any]


@dataclass(frozen=True)
class Pause:
    seconds: float


@dataclass(frozen=True)
class Alone:
    """Runs these steps while no other thread or task runs such steps."""

    steps: "Steps[None]"


@dataclass(frozen=True)
class Give(Generic[T]):
    """Hands one item of a listing to the caller."""

    item: T


Step = Send | Pause | Alone
Steps = Generator[Step, Any, T]
Listing = Generator[Step | Give[T], Any, None]


def resume(steps: Generator[T, Any, Any], answer: object) -> T:
    """Gives the steps the outcome of their last one, raising it in them if it is an error."""
    return steps.throw(answer) if isinstance(answer, Exception) else steps.send(answer)


class operation(Generic[P, T]):
    def __init__(self, steps: Callable[Concatenate[Any, P], Steps[T]]) -> None:
        self._steps = steps
        self.__doc__ = steps.__doc__

    @overload
    def __get__(self, client: "Andes", owner: object) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: "AsyncAndes", owner: object) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: Any, owner: object) -> Any:
        return _bind(self._steps, client, "_run")


class listing(Generic[P, T]):
    def __init__(self, steps: Callable[Concatenate[Any, P], Listing[T]]) -> None:
        self._steps = steps
        self.__doc__ = steps.__doc__

    @overload
    def __get__(self, client: "Andes", owner: object) -> Callable[P, Iterator[T]]: ...
    @overload
    def __get__(self, client: "AsyncAndes", owner: object) -> Callable[P, AsyncIterator[T]]: ...
    def __get__(self, client: Any, owner: object) -> Any:
        return _bind(self._steps, client, "_iterate")


def _bind(steps: Callable[..., object], client: object, runner: str) -> Callable[..., object]:
    if client is None:
        return steps
    method = steps.__get__(client)
    return wraps(method)(lambda *arguments, **options: getattr(client, runner)(method(*arguments, **options)))
