"""A TCP link on loopback that can be cut in the ways that real ones fail."""

import asyncio
from contextlib import asynccontextmanager

# refused: connections are reset, and new ones too.
# stalled: nothing passes, and then everything arrives late.
# silent:  nothing passes, and then the connections are reset.
# deaf:    requests arrive and take effect, their replies are lost, and then the connections are reset.
CUTS = ("refused", "stalled", "silent", "deaf")


class Link:
    def __init__(self, port, target):
        """`target` is a host and its port."""
        self.port, self.target = port, target
        self.cut_as = None
        self.ends = set()

    async def __aenter__(self):
        self._server = await asyncio.get_running_loop().create_server(lambda: _Caller(self), "127.0.0.1", self.port)
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.reset()

    async def connect(self, protocol):
        await asyncio.get_running_loop().create_connection(lambda: protocol, *self.target)

    @asynccontextmanager
    async def cut(self, how):
        self.cut_as = how
        if how == "refused":
            self.reset()
        try:
            yield
        finally:
            self.cut_as = None
            if how != "stalled":
                self.reset()
            for end in list(self.ends):
                end.pass_on()

    def reset(self):
        for end in list(self.ends):
            end.transport.abort()


class _End(asyncio.Protocol):
    held_when = ("stalled", "silent", "deaf")

    def __init__(self, link, peer=None):
        self.link, self.peer, self.transport = link, peer, None
        self._held, self._ended = [], False

    def connection_made(self, transport):
        self.transport = transport
        self.link.ends.add(self)

    def data_received(self, data):
        self._held.append(data)
        self.pass_on()

    def connection_lost(self, _):
        self._ended = True
        self.pass_on()

    def pass_on(self):
        if self.link.cut_as in self.held_when or not (self.peer and self.peer.transport):
            return
        if self._held and not self.peer.transport.is_closing():
            self.peer.transport.write(b"".join(self._held))
        self._held.clear()
        if self._ended:
            self.peer.transport.close()
            self.link.ends.discard(self)


class _Caller(_End):
    held_when = ("stalled", "silent")

    def connection_made(self, transport):
        super().connection_made(transport)
        self._connecting = asyncio.create_task(self._connect())

    async def _connect(self):
        try:
            if self.link.cut_as == "refused":
                raise ConnectionRefusedError
            self.peer = _End(self.link, self)
            await self.link.connect(self.peer)
        except OSError:
            self.transport.abort()
            self.link.ends.discard(self)
        else:
            self.pass_on()
