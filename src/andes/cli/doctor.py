"""The command `andes adapter doctor`."""

import json
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated, Any

import typer

from andes.cli import terminal
from andes.cli.terminal import err, out
from andes.shared.errors import UserError

if TYPE_CHECKING:
    from andes.adapters.kit.probe import ProbeReport, Sample

# These fields of an event come from the moment of reading, so they say nothing about the mapping.
_BOOKKEEPING = {"sequence", "changed_at", "wms_as_of", "price_version", "feed"}
_LONGEST_LINE = 400


def doctor(
    name: Annotated[str, typer.Argument(help="An adapter, such as wms. All of them if not given.")] = "",
    data: terminal.Data = terminal.DEFAULT_DATA,
    config: terminal.Config = None,
    as_json: terminal.AsJson = False,
) -> None:
    """Try each mapping on its system's real rows, and write nothing. Exits 1 if one would give a wrong result."""
    # The readers log as they go, and a driver may print. Neither may get into the report, which can be JSON.
    with redirect_stdout(sys.stderr):
        reports = terminal.run(_examine(terminal.Target(data, config), name))
    findings = [finding for report in reports.values() for finding in report.findings]
    warnings = sum(finding.is_warning for finding in findings)
    problems = len(findings) - warnings
    if as_json:
        terminal.print_json({"ok": not problems, "adapters": {n: _as_document(each) for n, each in reports.items()}})
    else:
        for adapter, report in reports.items():
            _print(adapter, report)
        out.print(f"Problems: {problems}. Warnings: {warnings}. Nothing was written.")
    raise typer.Exit(1 if problems else 0)


async def _examine(target: terminal.Target, name: str) -> dict[str, "ProbeReport"]:
    from andes.adapters.doctor.examination import examine
    from andes.platform.runtime.clock import Clock

    sections = _sections(target, name)
    if not sections or (name and name not in sections):
        others = f" There are: {', '.join(sections)}." if sections else ""
        raise UserError(f"{target.config or target.data} has no [adapters.{name or 'NAME'}].{others}")
    return await examine({name: sections[name]} if name else sections, Clock())


def _sections(target: terminal.Target, name: str) -> Mapping[str, Mapping[str, Any]]:
    from andes.app import wiring
    from andes.app.production import configuration
    from andes.sandbox import configuration as sandbox
    from andes.sandbox.folder import Folder

    target.refuse_both()
    if target.config:
        return configuration.load_adapters(target.config)
    folder = Folder(target.data)
    own = sandbox.own_adapters(folder)
    if name in own:
        return own
    try:
        folder.require_running()
    except UserError:
        if name in wiring.ADAPTERS or not own:
            raise
        err.print("The sandbox is not running, so only the adapters in its andes.toml are tried.")
        return own
    if not folder.hosted():
        raise UserError(f"Only the simulators run in {target.data}. Name the installation with --config.")
    return sandbox.running_simulated_adapters(folder) | own


def _print(adapter: str, report: "ProbeReport") -> None:
    out.print(adapter, style="bold")
    counts = {count.call: count for count in report.counts}
    for call in dict.fromkeys([*counts, *(sample.call for sample in report.samples)]):
        count = counts.get(call)
        out.print(f"  {call}: {count.rows:,} read, {count.set_aside:,} would be set aside" if count else f"  {call}:")
        for sample in (sample for sample in report.samples if sample.call == call):
            out.print(_line(f"    {json.dumps(sample.fields, ensure_ascii=False)}"))
            for event in _translation(sample):
                out.print(_line(f"      -> {json.dumps(event, ensure_ascii=False)}"))
            if sample.problem:
                out.print(_line(f"      -> set aside: {sample.problem}"))
    for finding in sorted(report.findings, key=lambda finding: finding.is_warning):
        label, style = ("WARNING", "yellow") if finding.is_warning else ("PROBLEM", "red")
        out.print(f"  {label} {finding.call}: {finding.text}", style=style)
        out.print(f"    To mend it: {finding.mend}")
    for what in report.unchecked:
        out.print(f"  Not checked: {what}")
    out.print()


def _line(text: str) -> str:
    return text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…"


def _translation(sample: "Sample") -> list[dict[str, Any]]:
    return [
        event.model_dump(mode="json", by_alias=True, exclude_none=True, exclude=_BOOKKEEPING)
        for event in sample.translation
    ]


def _as_document(report: "ProbeReport") -> dict[str, object]:
    return {
        "counts": [{"of": c.call, "rows": c.rows, "setAside": c.set_aside} for c in report.counts],
        "samples": [
            {"of": s.call, "row": s.fields, "translation": _translation(s), "setAside": s.problem}
            for s in report.samples
        ],
        "findings": [
            {"of": f.call, "severity": "warning" if f.is_warning else "problem", "text": f.text, "mend": f.mend}
            for f in report.findings
        ],
        "notChecked": report.unchecked,
    }
