"""Reports a feed's new dead letters, so that the figures which they should have replaced are not trusted."""

from datetime import datetime

from andes.adapters.kit.fields import Fields
from andes.platform.db.database import Transaction
from andes.platform.events import dead_letters, envelope
from andes.platform.events.envelope import Undeliverable
from andes.platform.events.outbox import emit
from andes.platform.events.transport import Message
from andes.shared import vocabulary
from andes_contracts.events import RawRecord, StockCountRejected
from andes_contracts.topics import RawData, Topic

_LETTERS_AT_ONCE = 500
_LONGEST_LOCATION = 200


async def report(
    tx: Transaction, topic: Topic[RawData], stock_feed: str | None, location_field: str | None, now: datetime
) -> None:
    """Reports the topic's new dead letters. `stock_feed` is the feed's name, if it carries stock counts.

    A dead letter keeps its whole SKU out of the feed's progress, unless inventory could be told which location it is
    about, or its key is not a valid SKU.
    """
    while letters := await dead_letters.take_unreported(tx, topic.address, _LETTERS_AT_ONCE):
        settled, rejections = [], []
        for letter_id, message in letters:
            if not vocabulary.is_sku(sku := message.key or ""):
                settled.append(letter_id)
            elif stock_feed and (record := record_in(topic, message)):
                location = Fields(record).optional(location_field)
                rejection = StockCountRejected(
                    sku=sku,
                    location_id=location and location.replace("\0", " ")[:_LONGEST_LOCATION],
                    feed=stock_feed,
                    wms_as_of=record.changed_at,
                    sequence=record.sequence,
                )
                rejections.append(rejection)
                if location:
                    settled.append(letter_id)
        await emit(tx, now, *rejections)
        await dead_letters.stop_holding_back(tx, settled)


def record_in(topic: Topic[RawData], message: Message) -> RawRecord | None:
    """The raw row in a dead letter, if it can be decoded."""
    try:
        data = envelope.decode(topic, message).data
    except Undeliverable:
        return None
    return data if isinstance(data, RawRecord) else None
