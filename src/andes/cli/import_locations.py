"""The command `andes import locations`."""

from pathlib import Path
from typing import Annotated

import typer

from andes.cli import terminal
from andes.cli.file_options import SheetName, SkipBadRows, report_unused_rows
from andes.cli.import_files import Columns, DryRun, location_names
from andes.cli.terminal import err, out
from andes.shared.errors import Unavailable, UserError

_FILE_HELP = "With store_id, name, type, ships and pickup; and latitude, longitude, priority, sale_lag_seconds, active."


def locations(
    file: Annotated[Path, typer.Argument(help=_FILE_HELP)],
    columns: Columns = None,
    sheet: SheetName = None,
    skip_bad_rows: SkipBadRows = False,
    encoding: terminal.Encoding = "utf-8",
    decimal: terminal.DecimalMark = None,
    dry_run: DryRun = False,
    data: terminal.Data = terminal.DEFAULT_DATA,
    config: terminal.Config = None,
) -> None:
    """Add or replace stores and warehouses. Locations that the file lacks stay as they are."""
    terminal.run(
        _import(file, columns, sheet, skip_bad_rows, encoding, decimal, dry_run, terminal.Target(data, config))
    )


async def _import(
    path: Path,
    columns: str | None,
    sheet: str | None,
    skip_bad_rows: bool,
    encoding: str,
    decimal: str | None,
    dry_run: bool,
    target: terminal.Target,
) -> None:
    from andes.cli.inspector import inspector_of
    from andes.cli.location_file import LocationFile
    from andes.platform.rpc.client import calling
    from andes_contracts.rpc.andes.operations import v1

    target.refuse_both()
    # If Andes cannot be reached, we report that later, so that the user still hears of the file's own faults.
    known, unreached = None, None
    try:
        known = await location_names(target)
    except (UserError, Unavailable) as error:
        unreached = error
    file = LocationFile(path, columns, encoding, decimal, known, sheet_name=sheet, skip_bad_rows=skip_bad_rows)
    if unreached and not dry_run:
        raise unreached
    if unreached:
        file.notes.append(f"Warning: its ids were not compared with the layer's, which cannot be reached: {unreached}")
    for note in file.notes:
        err.print(note, style="yellow")
    report_unused_rows(file.ignored, file.left_out)
    total = len(file.locations)
    if dry_run:
        out.print(f"{total:,} rows of locations are fine. Nothing was changed.")
        return
    with inspector_of(target) as inspector, calling("inventory"):
        changed = (await inspector.locations.set_locations(v1.SetLocationsRequest(file.locations))).changed
    out.print(f"{total:,} rows of locations were imported: {changed:,} new or changed, {total - changed:,} as before.")
