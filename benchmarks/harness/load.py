"""A load generator that takes little of the machine: ready-made requests over plain sockets."""

import asyncio
import itertools
import re
import time
from dataclasses import dataclass

CLIENTS = 16
_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    body: bytes
    # When the request was due, by the wall clock. Counting from then, a server that stalls cannot hide its queue.
    due: float
    seconds: float


async def _exchange(connection, request, due):
    reader, writer = connection
    writer.write(request)
    head = await reader.readuntil(b"\r\n\r\n")
    body = await reader.readexactly(int(_LENGTH.search(head)[1]))
    return Answer(int(head[9:12]), body, due, time.time() - due)


async def flat_out(port, requests, clients=CLIENTS):
    """Each client sends its next request as soon as its last is answered."""
    waiting, answers = iter(requests), []

    async def client():
        connection = await asyncio.open_connection("127.0.0.1", port)
        for request in waiting:
            answers.append(await _exchange(connection, request, time.time()))
        connection[1].close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return answers


async def at_rate(port, requests, per_second):
    """Sends on schedule whatever the server does, opening another connection when all are busy."""
    idle, answers, began = [], [], time.time()

    async def send(request, due):
        connection = idle.pop() if idle else None
        if connection and connection[0].at_eof():
            connection = connection[1].close()
        connection = connection or await asyncio.open_connection("127.0.0.1", port)
        answers.append(await _exchange(connection, request, due))
        idle.append(connection)

    async with asyncio.TaskGroup() as sending:
        for request, due in zip(requests, itertools.count(began, 1 / per_second)):
            await asyncio.sleep(due - time.time())
            sending.create_task(send(request, min(due, time.time())))
    for _, writer in idle:
        writer.close()
    return answers


def expect(status, answers):
    wrong = [answer for answer in answers if answer.status != status]
    assert not wrong, f"{len(wrong)} of {len(answers)} were not {status}, such as {wrong[0]}"
    return answers
