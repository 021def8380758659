"""Checks that Debezium's connector is alive, and that Kafka has not deleted the start of its topics."""

from datetime import timedelta

from andes.adapters.doctor.scan import Scan
from andes.adapters.doctor.stamps import in_words
from andes.adapters.sources import times
from andes.adapters.sources.debezium.reader import DebeziumReader

_LONGEST_SILENCE = timedelta(minutes=5)
_SEND_HEARTBEATS = "Check that the connector runs, has heartbeat.interval.ms, and writes to debezium.heartbeat_topic."


async def check(scan: Scan, reader: DebeziumReader) -> None:
    report = scan.report
    with report.trying("heartbeat", _SEND_HEARTBEATS):
        if (heartbeat := await reader.heartbeat()) is None:
            report.fail("heartbeat", "There is no heartbeat, so no figure would ever be fresh.", _SEND_HEARTBEATS)
        elif (age := scan.clock.now() - heartbeat.sent_at) > _LONGEST_SILENCE:
            report.fail("heartbeat", f"The last heartbeat is {in_words(age)} old.", _SEND_HEARTBEATS)
        elif age < -times.CLOCK_SKEW:
            text = f"The connector's clock is {in_words(-age)} ahead of this machine's."
            report.fail("clock", text, "Keep both machines in time with NTP.")
    for selection in scan.selections:
        if any(held.start for held in (await reader.offsets(selection)).values()):
            report.warn(
                selection.entity,
                f"Kafka has deleted the first messages of {selection.origin.topic}, so a first read may lack rows.",
                "Unless Andes has read them already, have the connector take a new snapshot.",
            )
