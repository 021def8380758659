"""The outside programs that compare specs."""

import os
import shutil
import subprocess
from pathlib import Path

OASDIFF_VERSION = "v1.46.0"
TOOLS = Path(__file__).parent.parent / ".tools"


class ComparisonError(Exception):
    """The specs could not be compared, which must never pass for "nothing breaks"."""


def oasdiff() -> Path:
    """Builds it on first use. One on PATH is ignored, since each version has its own rules."""
    program = TOOLS / f"oasdiff-{OASDIFF_VERSION}" / "oasdiff"
    if not program.exists():
        if not shutil.which("go"):
            raise ComparisonError("Comparing OpenAPI needs oasdiff, and building that needs Go, which is not on PATH.")
        print(f"Building oasdiff {OASDIFF_VERSION} in {TOOLS.name}/ ...", flush=True)
        output_of("go", "install", f"github.com/oasdiff/oasdiff@{OASDIFF_VERSION}", GOBIN=str(program.parent))
    return program


def output_of(*command: str | Path, cwd: Path | None = None, also_fine: int = 0, **environment: str) -> str:
    done = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, encoding="utf-8")
    if done.returncode and not (done.returncode == also_fine and done.stdout):
        raise ComparisonError(f"{Path(command[0]).name} failed:\n{done.stdout}{done.stderr}")
    return done.stdout
