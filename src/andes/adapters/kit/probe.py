"""The result of trying an adapter's configuration against its system, without writing anything."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from andes.adapters.kit.feed import Row, Translate
from andes.adapters.kit.fields import Fields
from andes.platform.events.envelope import Undeliverable
from andes.platform.telemetry.logs import describe
from andes_contracts.base import Model

SAMPLES = 3
_MEND_A_CALL = "Check the address and the credentials, and any key that is named, and that the system is up."


class Sample(NamedTuple):
    call: str
    # The row holds only the fields that the adapter allows, so it has no name or address.
    fields: dict[str, str]
    translation: Sequence[Model] = ()
    # Why the row would be set aside.
    problem: str | None = None


class Finding(NamedTuple):
    call: str
    text: str
    # What to do about it.
    mend: str
    # True for what is only slow, doubtful or safely set aside. Anything else would give a wrong result.
    is_warning: bool = False


class RowCount(NamedTuple):
    call: str
    rows: int
    set_aside: int


@dataclass
class ProbeReport:
    samples: list[Sample] = field(default_factory=list)
    counts: list[RowCount] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # What could not be checked, and why.
    unchecked: list[str] = field(default_factory=list)

    def fail(self, call: str, text: str, mend: str) -> None:
        # One fault, such as a server that is down, may stop several calls.
        if all(finding.text != text for finding in self.findings):
            self.findings.append(Finding(call, text, mend))

    def warn(self, call: str, text: str, mend: str) -> None:
        self.findings.append(Finding(call, text, mend, is_warning=True))

    @contextmanager
    def trying(self, call: str, mend: str = _MEND_A_CALL) -> Iterator[None]:
        """Turns a failure into a finding, so that the other calls are still tried."""
        try:
            yield
        except Exception as error:
            self.fail(call, describe(error), mend)

    def translate(self, call: str, rows: Sequence[Row], translate: Translate) -> None:
        problems, samples = [], []
        for row in rows:
            record = row.as_record("probe", call, row.fields, 0)
            try:
                samples.append(Sample(call, record.fields, list(translate(Fields(record)))))
            except (Undeliverable, ValueError) as error:
                problems.append(describe(error))
                samples.append(Sample(call, record.fields, problem=problems[-1]))
        self.samples += samples[:SAMPLES] + [sample for sample in samples[SAMPLES:] if sample.problem][:SAMPLES]
        self.counts.append(RowCount(call, len(rows), len(problems)))
        for problem in dict.fromkeys(problems):
            text = f"{problems.count(problem)} of {len(rows)} rows would be set aside: {problem}"
            self.fail(call, text, "Add the value to the mapping, or make the mapping name the field that holds it.")
        if not rows:
            self.unchecked.append(f"{call}: the system gave no rows to translate")
