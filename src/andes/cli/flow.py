"""Commands for the editors of flows. These need no server."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from andes.cli.terminal import AsJson, err, out
from andes.services.flows.language import catalogue, diagram, publishing, simulation, validation
from andes.services.flows.language.engine import Transition
from andes.services.flows.language.publishing import Publication
from andes.services.flows.language.report import Error, InvalidFlow
from andes.services.flows.language.source import Source
from andes.shared import strict_json
from andes.shared.errors import UserError

app = typer.Typer(help="Check, try out and publish flows.", no_args_is_help=True)

Definition = Annotated[Path, typer.Argument(metavar="FILE", help="A flow's definition, in JSON.")]
CatalogueFile = Annotated[
    Path | None, typer.Option("--catalogue", metavar="FILE", help="Your catalogue, if it is not the shipped one.")
]


class Format(StrEnum):
    MERMAID = "mermaid"
    SVG = "svg"


@app.command()
def validate(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Definitions, in JSON.")],
    catalogue_file: CatalogueFile = None,
    as_json: AsJson = False,
) -> None:
    """List every reason why a flow cannot be published. Exits with 1 if there is one."""
    with _mistakes():
        known = catalogue.read(catalogue_file)
        sources = [Source.read(file) for file in files]
    reports = []
    for source in sources:
        try:
            checksum, errors = publishing.prepare(source.decode(), known).checksum, []
        except InvalidFlow as invalid:
            checksum, errors = None, invalid.errors
        placed = [_placed(source, error) for error in sorted(errors, key=source.position)]
        reports.append({"file": source.name, "valid": not errors, "checksum": checksum, "errors": placed})
        if errors and not as_json:
            print(f"{source.listing(errors)}\n{source.name}: {len(errors)} error{'s' * (len(errors) > 1)}")
        elif not as_json:
            print(f"{source.name}: valid, checksum {checksum}")
    is_valid = all(report["valid"] for report in reports)
    if as_json:
        print(strict_json.encode({"valid": is_valid, "files": reports}, indent=2))
    raise typer.Exit(0 if is_valid else 1)


@app.command()
def simulate(
    file: Definition,
    scenarios: Annotated[list[Path], typer.Argument(metavar="SCENARIO...", help="Requests to run, in JSON.")],
    catalogue_file: CatalogueFile = None,
    as_json: AsJson = False,
) -> None:
    """Run requests against scripted handlers. Exits with 1 if one does not end as its scenario expects."""
    with _mistakes():
        known = catalogue.read(catalogue_file)
        publication = _prepared(Source.read(file), known)
        runs = [(path, _simulated(publication, known, path)) for path in scenarios]
    has_passed = not any(run.surprises for _, run in runs)
    if as_json:
        reports = [{"file": str(path), **_run_as_json(run)} for path, run in runs]
        print(strict_json.encode({"passed": has_passed, "scenarios": reports}, indent=2))
    else:
        for path, run in runs:
            out.print(f"{path}: {'FAILED' if run.surprises else 'passed'}", style="red" if run.surprises else "green")
            print("\n".join(f"  {line}" for line in _story(run)))
    raise typer.Exit(0 if has_passed else 1)


@app.command("diagram")
def draw(
    file: Definition,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it here.")] = None,
    form: Annotated[Format | None, typer.Option("--format", help="By default svg for -o X.svg, else mermaid.")] = None,
    scenario: Annotated[Path | None, typer.Option(metavar="FILE", help="Highlight this request's path (SVG).")] = None,
    catalogue_file: CatalogueFile = None,
) -> None:
    """Draw a flow's states and transitions. A draft with errors is drawn too, and the SVG marks them."""
    is_svg = form is Format.SVG if form else output is not None and output.suffix.lower() == ".svg"
    with _mistakes():
        if scenario and not is_svg:
            raise UserError("Only an SVG can highlight a path. Add --format svg.")
        source, known = Source.read(file), catalogue.read(catalogue_file)
        document = source.document()
        if scenario:
            run = _simulated(_prepared(source, known), known, scenario)
            fired = [step.transition.id for step in run.steps if step.move]
            picture = diagram.svg(document, states=run.path, transitions=fired, current=run.state) + "\n"
        else:
            faulty = [error.pointer for error in validation.validate(document, known)]
            picture = diagram.svg(document, faulty=faulty) + "\n" if is_svg else diagram.mermaid(document)
            if faulty:
                err.print(f"Warning: {file} is not valid. `andes flow validate` lists its errors.", style="yellow")
        if output is None:
            sys.stdout.buffer.write(picture.encode())
        else:
            _write(output, picture, sources=[file, scenario, catalogue_file])


@contextmanager
def _mistakes() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        err.print(f"Error: {error}", style="red")
        raise typer.Exit(2) from None


def _write(output: Path, picture: str, sources: list[Path | None]) -> None:
    try:
        if output.exists() and any(source and output.samefile(source) for source in sources):
            raise UserError(f"{output} is one of the files being read. Write the diagram to another.")
        output.write_text(picture, encoding="utf-8")
    except OSError as error:
        raise UserError(f"{output} cannot be written: {error.strerror}.") from None


def _placed(source: Source, error: Error) -> dict[str, Any]:
    line, column = source.position(error)
    return {**error.as_json(), "line": line, "column": column}


def _prepared(source: Source, known: catalogue.Catalogue) -> Publication:
    try:
        return publishing.prepare(source.decode(), known)
    except InvalidFlow as invalid:
        raise UserError(f"the flow is not valid.\n{source.listing(invalid.errors)}") from None


def _simulated(publication: Publication, known: catalogue.Catalogue, path: Path) -> simulation.SimulatedRun:
    source = Source.read(path)
    scenario = source.document()
    if errors := simulation.scenario_errors(scenario, publication.definition):
        raise UserError(f"the scenario is not valid.\n{source.listing(errors)}")
    return simulation.simulate(publication.definition, known, scenario)


def _story(run: simulation.SimulatedRun) -> Iterator[str]:
    for step in run.steps:
        yield f"{step.transition.source}: {_event(step.transition)}"
        for call in step.calls:
            attempts = f" after {call.attempts} attempts" if call.attempts > 1 else ""
            yield f"  {call.handler} {strict_json.encode(call.inputs)}"
            if call.answer:
                yield f"    answered {strict_json.encode(call.answer)}{attempts}"
        if (move := step.move) and move.output:
            yield f"  decided {move.output}, by {'default' if move.rule is None else f'rule {move.rule}'}"
    if run.fault:
        yield f"stopped{f' in {run.state}' if run.state else ''}: {run.fault.code}: {run.fault}"
    else:
        yield f"{run.state}: " + (f"waits for {' or '.join(map(_event, run.awaited))}" if run.awaited else "the end")
    yield f"data: {strict_json.encode(run.data)}"
    yield from run.surprises


def _event(transition: Transition) -> str:
    if transition.after:
        return f"{transition.event} (after {str(transition.after).removesuffix(', 0:00:00')})"
    return transition.event + " (automatic)" * transition.is_automatic + " (from Andes)" * transition.is_system


def _run_as_json(run: simulation.SimulatedRun) -> dict[str, Any]:
    steps = [
        {
            "transition": step.transition.id,
            "from": step.transition.source,
            "to": step.move and step.move.state,
            "output": step.move and step.move.output,
            "rule": step.move and step.move.rule,
            "calls": [vars(call) for call in step.calls],
        }
        for step in run.steps
    ]
    return {
        "passed": not run.surprises,
        "surprises": run.surprises,
        "state": run.state,
        "path": run.path,
        "data": run.data,
        "error": run.fault and {"code": run.fault.code, "message": str(run.fault)},
        "steps": steps,
    }
