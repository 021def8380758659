"""Publishes one table's staged changes as raw rows."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime

from andes.adapters.erp import repository
from andes.adapters.erp.feed import ErpFeed
from andes.adapters.erp.mapping import Subject
from andes.adapters.erp.repository import Staged
from andes.adapters.erp.rows import refusal, validity_of
from andes.adapters.kit import Row
from andes.adapters.kit import repository as kit_repository
from andes.shared.phrases import phrase_of

_PUBLISHED_AT_ONCE = 500


class Publisher:
    def __init__(self, feed: ErpFeed) -> None:
        self._feed = feed
        self._mapping = feed.mapping
        self._database = feed.host.database

    async def publish_all(self) -> None:
        key: str | None = ""
        while key is not None:
            key = await self.publish_some(key)

    async def publish_some(self, from_key: str) -> str | None:
        """Publishes a batch of staged changes, and returns the key to go on from if there may be more.

        Call it only between the ERP's transactions, when the rows seen are a state that the ERP really had.
        """
        entity, now = self._feed.entity, self._feed.host.clock.now()
        async with self._database.transaction() as tx:
            if not (staged := await repository.take_staged(tx, entity, from_key, _PUBLISHED_AT_ONCE)):
                return None
            changes: dict[Subject, list[Staged]] = defaultdict(list)
            for change in staged:
                changes[self._mapping.subject_of(change.fields)].append(change)
            current: dict[Subject, dict[bytes, dict[str, str]]] = defaultdict(dict)
            for row_id, fields in (
                await repository.rows_with_keys(tx, entity, {change.key for change in staged})
            ).items():
                current[self._mapping.subject_of(fields)][row_id] = fields
            rows, due = list[Row](), dict[Subject, datetime]()
            for subject, its_changes in changes.items():
                rows += self._raw_rows(subject, its_changes, current[subject], now)
                for fields in current[subject].values():
                    if moment := validity_of(self._mapping, fields).next_change(fields, now):
                        due[subject] = moment
            await self._feed.publish(tx, rows)
            await repository.schedule_rechecks(tx, entity, self._mapping, due)
        return staged[-1].key if len(staged) == _PUBLISHED_AT_ONCE else None

    def _raw_rows(
        self, subject: Subject, changes: list[Staged], current: Mapping[bytes, Mapping[str, str]], now: datetime
    ) -> Iterator[Row]:
        """What to publish about one subject, given its changes and the rows that the table now has for it."""

        def row(fields: Mapping[str, str], at: datetime = changes[-1].changed_at, *, deleted: bool = False) -> Row:
            return Row(repository.key_of(subject), fields, at, deleted=deleted, id=kit_repository.row_id(subject).hex())

        if not current:
            yield row(changes[-1].fields, deleted=True)
        elif error := refusal(self._mapping, current.values(), now):
            # The row that is on sale may be the wrong one. So we publish a deletion, which takes it off sale, and then
            # the refused row, which becomes a dead letter.
            refused = self._mapping.refused(subject, current.values(), phrase_of(error))
            yield row(refused, deleted=True)
            yield row(refused)
        elif not self._only_its_id_changed(subject, changes, current):
            # Each state of the one remaining row is published as a version. A row that was added and removed again in
            # between was never the price, and is left out.
            states = [
                change
                for change in changes
                if current.keys() == {change.row_id} and not refusal(self._mapping, [change.fields], now)
            ]
            yield from (row(state.fields, state.changed_at) for state in states)
            final = next(iter(current.values()))
            if not states or states[-1].fields != final:
                yield row(final)

    def _only_its_id_changed(self, subject: Subject, changes: list[Staged], current: Collection[bytes]) -> bool:
        """Whether the changes only replace a row with an identical one, which is not a new price.

        That happens in the snapshot that follows a change to the table's primary key.
        """
        if len(changes) != 2:
            return False
        added, removed = changes
        is_same = added.fields == removed.fields != self._mapping.fields_about(subject)
        return is_same and removed.row_id is None and set(current) == {added.row_id}
