"""python -m codegen generate|drift|lint"""

import sys
from pathlib import Path

from codegen.bundling import SpecError
from codegen.generation import drift, generate
from codegen.linting import lint

ROOT = Path(__file__).parent.parent

try:
    match sys.argv[1:]:
        case ["generate"]:
            generate(ROOT / "specs", ROOT / "generated")
        case ["drift"]:
            if differences := drift(ROOT / "specs", ROOT / "generated"):
                sys.exit("\n  ".join(["generated/ is out of date. Run ./run nox -s generate", *differences]))
        case ["lint"]:
            sys.exit("\n".join(lint(ROOT / "specs")) or None)
        case _:
            sys.exit(__doc__)
except SpecError as error:
    sys.exit(f"specs/: {error}")
