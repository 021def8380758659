"""Describes a service's dead letters for staff: why each one failed, and which row it is."""

from collections.abc import AsyncIterator

from andes.platform.events import dead_letters
from andes.platform.events.transport import Message
from andes.platform.host import Host
from andes.platform.runtime.loops import paced
from andes.shared.phrase_wire import phrase_message
from andes.shared.phrases import Phrase
from andes.shared.row_names import price_row, stock_row
from andes_contracts import events
from andes_contracts.rpc.andes.inspection import v1
from andes_contracts.rpc.andes.views.v1 import Phrase as PhraseMessage


async def described(host: Host, wanted: v1.ListDeadLettersRequest) -> AsyncIterator[v1.DeadLetter]:
    rows = await dead_letters.listing(
        host.database, wanted.limit or None, wanted.id, whole=wanted.with_phrases, containing=wanted.import_id
    )
    async for letter_id, topic, key, reason, at, phrase, payload in paced(rows):
        letter = v1.DeadLetter(host.name, letter_id, topic, key or "", reason, host.clock.now() - at, at)
        letter.reason_phrase = PhraseMessage.parse(phrase) if phrase else None
        if payload and (row := _row(host, Message(topic, key, payload))):
            letter.row, letter.row_phrase = str(row), phrase_message(row)
        yield letter


def _row(host: Host, message: Message) -> Phrase | None:
    consumer = host.consumers.get(message.topic)
    match data := consumer.data_in(message) if consumer else None:
        case events.RawRecord() if name_row := host.row_namers.get(message.topic):
            return name_row(data)
        case events.PriceChanged() | events.PriceWithdrawn():
            return price_row(data.channel, data.segment)
        case events.StockLevelChanged() | events.StockCountRejected():
            return stock_row(data.location_id)
        case events.PriceBatchImported(rows=events.PriceColumns(channels=[channel], segments=[segment])):
            return price_row(channel, segment)
        case events.StockBatchImported(rows=events.CountColumns(location_ids=[location_id])):
            return stock_row(location_id)
    return None
