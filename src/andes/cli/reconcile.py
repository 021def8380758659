"""The command `andes reconcile`."""

from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table
from rich.text import Text

from andes.cli import coverage, terminal
from andes.cli.terminal import out

if TYPE_CHECKING:
    from andes_contracts.models import Coverage
    from andes_contracts.rpc.andes.operations.v1 import Reconciliation

MOST_SHOWN = 100


def reconcile(
    data: terminal.Data = terminal.DEFAULT_DATA,
    config: terminal.Config = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Repair nothing.")] = False,
    last: Annotated[bool, typer.Option("--last", help="Show the newest report, such as last night's.")] = False,
    full: coverage.Full = False,
    as_json: terminal.AsJson = False,
) -> None:
    """Compare Andes with the ERP, the WMS, the gateway and the OMS. Exits 1 if a difference is left to you."""
    if full and last:
        raise typer.BadParameter("--last runs nothing, so it cannot go with --full.")
    report = terminal.run(_report(terminal.Target(data, config), dry_run, full, last))
    if as_json:
        terminal.print_json(_document(report))
    else:
        _show(report)
    raise typer.Exit(1 if report.unresolved else 0)


async def _report(target: terminal.Target, dry_run: bool, full: bool, last: bool) -> "Reconciliation":
    from andes.cli.inspector import inspector_of
    from andes.platform.rpc.client import calling, refusals_as_user_errors
    from andes_contracts.rpc.andes.operations import v1

    with inspector_of(target) as inspector, calling("the layer"), refusals_as_user_errors():
        if last:
            return await inspector.reconciliations.get_last_reconciliation(v1.GetLastReconciliationRequest())
        return await inspector.reconciliations.reconcile(v1.ReconcileRequest(dry_run, full))


def _partial(report: "Reconciliation") -> dict[str, "Coverage"]:
    from andes.platform.rpc.conversions import to_model
    from andes_contracts.models import Coverage

    return {area: to_model(Coverage, each) for area, each in report.partial.items()}


def _document(report: "Reconciliation") -> dict[str, object]:
    return {
        "startedAt": report.started_at and report.started_at.isoformat(),
        "nightly": report.nightly,
        "compared": report.compared,
        "partial": {area: coverage.as_document(each) for area, each in _partial(report).items()},
        "repaired": report.repaired,
        "unresolved": report.unresolved,
        "findings": [
            {"area": f.area, "subject": f.subject, "difference": f.difference, "repair": f.repair}
            for f in report.findings
        ],
    }


def _show(report: "Reconciliation") -> None:
    compared = ", ".join(f"{area} {count:,}" for area, count in report.compared.items())
    out.print(f"Compared at {report.started_at:%Y-%m-%d %H:%M} UTC: {compared or 'nothing'}.")
    for area, partial in _partial(report).items():
        out.print(f"For {area}, it read only {coverage.in_words(partial)}")
    if report.findings:
        table = Table(box=None, pad_edge=False)
        for title in ("Area", "Subject", "Difference", "Repair"):
            table.add_column(title, overflow="fold", no_wrap=title in ("Area", "Subject"))
        for f in report.findings[:MOST_SHOWN]:
            table.add_row(*map(Text, (f.area, f.subject, f.difference, f.repair or "none")))
        out.print(table, soft_wrap=False)
    more = " --json lists more." if len(report.findings) > MOST_SHOWN else ""
    out.print(f"{report.repaired:,} repaired, {report.unresolved:,} left to you.{more}")
