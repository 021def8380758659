from contextlib import AsyncExitStack

import pytest

from tests.support.console import Person


@pytest.fixture
async def signed_in(layer):
    """Gives a person who has opened the link of one of the sandbox's staff."""

    async def sign_in(client):
        person = Person(layer.url)
        stack.push_async_callback(person.aclose)
        await person.open(layer.sandbox.issuer.staff.link_for(client))
        return person

    async with AsyncExitStack() as stack:
        yield sign_in
