import pytest

from andes.messaging.log.transport import open_log
from andes.storage.database import open_database


@pytest.fixture
async def database(dsns):
    async with open_database("oms", dsns["oms"]) as opened:
        yield opened


@pytest.fixture
async def transport(dsns, clock, event_contract):
    async with open_log(dsns["events"], clock) as log:
        yield log
