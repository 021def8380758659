"""python -m codegen.breaking [REF]: names each change to specs/ that would break a partner or a consumer."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from ruamel.yaml import YAML

from codegen.breaking_events import event_changes
from codegen.breaking_rest import rest_changes
from codegen.breaking_tools import ComparisonError, output_of
from codegen.bundling import Document, SpecError, bundle_asyncapi, bundle_openapi

TRAILER = "Breaking-Change"


def compare(old: Path, new: Path) -> list[str]:
    """Takes two folders like specs/."""
    old_rest, old_events = _bundles(old, "the earlier specs")
    new_rest, new_events = _bundles(new, "specs/")
    changes = [
        *(f"REST: {change}" for change in rest_changes(old_rest, new_rest)),
        *(f"events: {change}" for change in event_changes(old_events, new_events)),
        *(f"gRPC: {change}" for change in _proto_changes(old / "proto", new / "proto")),
    ]
    return list(dict.fromkeys(changes))


def default_ref(repository: Path) -> str | None:
    """The commit just before the changes to specs/ that are most likely to be under review."""
    fork = _ask_git(repository, "merge-base", "HEAD", "origin/main")
    if fork and fork != _ask_git(repository, "rev-parse", "HEAD"):
        return fork
    if _ask_git(repository, "status", "--porcelain", "--", "specs"):
        return _commit(repository, "HEAD")
    # CI on the main branch. HEAD^ would miss a change that was pushed along with later commits.
    last = _ask_git(repository, "log", "-1", "--first-parent", "--format=%H", "--", "specs")
    return _commit(repository, f"{last}^") if last else None


def check(repository: Path, ref: str | None = None) -> bool:
    """Prints what it finds, and returns whether that is acceptable."""
    commit = _commit(repository, ref) if ref else default_ref(repository)
    if not commit:
        if ref:
            raise ComparisonError(f"{ref} is not a commit of this repository.")
        print("There is no earlier commit to compare specs/ with.")
        return True
    name = ref or commit[:10]
    if not _ask_git(repository, "ls-tree", commit, "specs"):
        print(f"{name} has no specs/, so nothing can break.")
        return True
    with TemporaryDirectory() as scratch:
        changes = compare(_specs_at(repository, commit, Path(scratch)), repository / "specs")
    if not changes:
        print(f"No change since {name} breaks a partner or a consumer.")
        return True
    print(f"These changes since {name} would break a partner or a consumer:", *changes, sep="\n  ")
    reasons = _ask_git(repository, "log", f"--format=%(trailers:key={TRAILER},valueonly,unfold)", f"{commit}..HEAD")
    if not reasons:
        print(f"If that is meant, end a commit message with `{TRAILER}: the reason`.")
        return False
    print("Accepted:", *filter(None, reasons.splitlines()), sep="\n  ")
    return True


def _bundles(specs: Path, name: str) -> tuple[Document, Document]:
    try:
        return bundle_openapi(specs), bundle_asyncapi(specs)
    except SpecError as error:
        raise ComparisonError(f"In {name}: {error}") from error


def _proto_changes(old: Path, new: Path) -> Iterator[str]:
    buf = Path(sys.executable).parent / "buf"
    config = YAML(typ="safe").load(new / "buf.yaml")
    # buf's wire rules cover messages, and let a whole call or service vanish.
    config["breaking"]["use"] += ["RPC_NO_DELETE", "PACKAGE_SERVICE_NO_DELETE", "PACKAGE_NO_DELETE"]
    options = ("--against", str(old.resolve()), "--config", json.dumps(config), "--error-format=json")
    # buf exits 100 both for findings and for files that do not compile.
    found = output_of(buf, "breaking", ".", *options, cwd=new, also_fine=100)
    for finding in map(json.loads, found.splitlines()):
        if finding["type"] == "COMPILE":
            raise ComparisonError(f"{finding.get('path')} does not compile: {finding['message']}")
        yield f"{finding.get('path', 'proto')}: {finding['message']}"


def _specs_at(repository: Path, commit: str, scratch: Path) -> Path:
    for name in output_of("git", "ls-tree", "-rz", "--name-only", commit, "specs", cwd=repository).split("\0")[:-1]:
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_text(output_of("git", "show", f"{commit}:./{name}", cwd=repository), encoding="utf-8")
    return scratch / "specs"


def _commit(repository: Path, ref: str) -> str | None:
    return _ask_git(repository, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}") or None


def _ask_git(repository: Path, *question: str) -> str:
    """Empty if git has no answer."""
    done = subprocess.run(["git", *question], cwd=repository, capture_output=True, encoding="utf-8")
    return "" if done.returncode else done.stdout.strip()


if __name__ == "__main__":
    if len(sys.argv) > 2:
        sys.exit(__doc__)
    try:
        sys.exit(0 if check(Path(__file__).parent.parent, *sys.argv[1:]) else 1)
    except ComparisonError as error:
        sys.exit(str(error))
