"""Follows the CRM's members, and translates their tiers into price segments."""

from collections.abc import Iterator
from typing import Any

from andes.adapters.kit import CrmDriver, Fields, Member, Row, Rows, Undeliverable
from andes.adapters.kit.driver import resume
from andes.adapters.kit.probe import ProbeReport
from andes.shared.phrases import phrase
from andes_contracts.events import CustomerSegmentChanged

_FIXED = "/members members[-1].rev"


class MemberLog:
    def __init__(self, driver: CrmDriver) -> None:
        self._driver = driver
        self.fields = tuple(driver.field_names.get(name, name) for name in Member._fields)
        self._id_field, self._tier_field = self.fields

    async def fetch(self, cursor: Any) -> Rows:
        members, after, has_more = await resume(self._driver.members, self._driver.log_name, cursor, fixed_log=_FIXED)
        now = self._driver.context.clock.now()
        rows = [Row(key := str(m.customer_id), dict(zip(self.fields, m, strict=True)), now, id=key) for m in members]
        return Rows(rows, after, has_more)

    def translate(self, row: Fields) -> Iterator[CustomerSegmentChanged]:
        segments: dict[str, str] | None = self._driver.settings.segments
        if segments is None:
            segment = row.optional_identifier(self._tier_field)
        elif (tier := row.optional(self._tier_field)) and tier not in segments:
            raise Undeliverable(phrase("{field} has a value that the mapping does not list", field=self._tier_field))
        else:
            segment = tier and segments[tier]
        yield CustomerSegmentChanged(
            customer_id=row.identifier(self._id_field),
            segment=segment or None,
            changed_at=row.record.changed_at,
            sequence=row.record.sequence,
        )

    async def probe(self) -> ProbeReport:
        report = ProbeReport()
        with report.trying("members"):
            rows = (await self.fetch(None)).rows
            report.translate("members", rows, self.translate)
            if rows and not any(row.fields[self._tier_field] for row in rows):
                report.unchecked.append(f"members: none has a {self._tier_field}, which may be the wrong field")
        report.unchecked.append("purchases and reversals, since they would write")
        return report
