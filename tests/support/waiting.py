import asyncio
import inspect
import time

PATIENCE_SECONDS = 60


async def eventually(look, holds=bool, patience=PATIENCE_SECONDS):
    """Looks again and again until what it sees holds, and returns that."""
    deadline, pause = time.monotonic() + patience, 0.005
    while True:
        seen = look()
        if inspect.isawaitable(seen):
            seen = await seen
        if holds(seen):
            return seen
        assert time.monotonic() < deadline, f"Gave up waiting. Last seen: {seen!r}"
        await asyncio.sleep(pause)
        pause = min(pause * 1.5, 0.2)


class Gate:
    """Holds calls to an async method, before or after they take effect, until the test opens it."""

    def __init__(self, monkeypatch, owner, name, *, after=False, when=lambda *_: True, calls=None):
        self.reached = asyncio.Event()
        self._open = asyncio.Event()
        self._error = None
        original, held = getattr(owner, name), []

        async def gated(*arguments, **options):
            if self._open.is_set() or len(held) == calls or not when(*arguments):
                return await original(*arguments, **options)
            held.append(arguments)
            result = await original(*arguments, **options) if after else None
            self.reached.set()
            await self._open.wait()
            if self._error:
                raise self._error
            return result if after else await original(*arguments, **options)

        monkeypatch.setattr(owner, name, gated)

    def open(self, raising=None):
        self._error = raising
        self._open.set()
