"""generated/typescript/, the one part of generated/ that needs Node."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from jinja2 import StrictUndefined, Template

from codegen import bundling

FOLDER = "typescript"
SDK = Path(__file__).parent.parent / "sdk" / "typescript"
HEADER = "// Generated from specs/ by `nox -s generate`. Do not edit.\n"

_PROBLEMS = """\
import type { FieldError, Problem } from "./schema.js";

/** Anything that the SDK throws about a call. */
export class AndesError extends Error {
  override readonly name: string = this.constructor.name;
  /** Set if the call had one. Repeat the call with it, and nothing is done twice. */
  idempotencyKey: string | undefined;
}

/** The API answered with a problem. A code that is newer than this SDK throws this class itself. */
export class ApiError extends AndesError {
  readonly retryable: boolean = false;
  readonly code: string;
  readonly status: number;
  readonly errors: FieldError[];
  readonly correlationId: string;

  constructor(readonly problem: Problem) {
    const fields = problem.errors.slice(0, 10).map((error) => `\\n  ${error.field}: ${error.message}`).join("");
    super(`${problem.status} ${problem.code}: ${problem.detail} (correlation id ${problem.correlationId})${fields}`);
    this.code = problem.code;
    this.status = problem.status;
    this.errors = problem.errors;
    this.correlationId = problem.correlationId;
  }
}
{% for code, problem in problems.items() %}

/** {{ problem.status }} {{ code }}: {{ problem.en[1] }} */
export class {{ class_name(code) }} extends ApiError {
  declare readonly code: "{{ code }}";
{% if problem.get("retry") %}
  override readonly retryable = true;
{% endif %}
}
{% endfor %}

export const ERRORS: ReadonlyMap<string, typeof ApiError> = new Map<string, typeof ApiError>([
{% for code in problems %}
  ["{{ code }}", {{ class_name(code) }}],
{% endfor %}
]);

"""


def render(specs: Path, sdk: Path = SDK) -> dict[str, bytes]:
    """`sdk` is the package whose lock file pins the generator."""
    partner = bundling.for_audience(bundling.bundle_openapi(specs), "partner")
    problems = Template(_PROBLEMS, undefined=StrictUndefined, trim_blocks=True)
    files = {
        "schema.ts": _schema(partner, sdk),
        "problems.ts": problems.render(problems=partner["x-problems"], class_name=_class_name),
    }
    return {f"{FOLDER}/{name}": (HEADER + text).encode() for name, text in files.items()}


def can_render() -> bool:
    return shutil.which("npm") is not None


def _schema(partner: bundling.Document, sdk: Path) -> str:
    installed = sdk / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (sdk / "package-lock.json").stat().st_mtime:
        _run(sdk, "npm", "ci", "--ignore-scripts", "--include=dev")
    with TemporaryDirectory() as scratch:
        source, output = Path(scratch, "partner.json"), Path(scratch, "schema.ts")
        source.write_text(bundling.dump(partner), encoding="utf-8")
        _run(
            *(sdk, sdk / "node_modules" / ".bin" / "openapi-typescript", source, "--output", output),
            *("--root-types", "--root-types-no-schema-prefix"),
            # Otherwise a request would have to spell out every field that has a default.
            "--default-non-nullable=false",
        )
        return output.read_text(encoding="utf-8")


def _class_name(code: str) -> str:
    return code.removesuffix("_ERROR").title().replace("_", "") + "Error"


def _run(folder: Path, *command: str | Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
