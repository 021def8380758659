"""Ends a connection whose other end has vanished, which TCP by itself does after 15 minutes or never."""

import asyncio
import socket

# That is 20 seconds, whether the connection is idle or has sent something. The other machine's kernel answers, so a
# server that is only busy keeps its connections, unless it reads nothing of a large message for that long.
_OPTIONS = {"TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 2, "TCP_USER_TIMEOUT": 20_000}


def keep_alive(transport: asyncio.BaseTransport) -> None:
    connection = transport.get_extra_info("socket")
    if connection and connection.family != socket.AF_UNIX:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        # Only Linux has them all.
        for name in _OPTIONS.keys() & vars(socket):
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), _OPTIONS[name])
