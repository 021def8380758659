"""`./run nox` runs every check. `./run nox --list` names the other sessions."""

import nox

# ./run has made the environment already.
nox.options.default_venv_backend = "none"


@nox.session
def lint(session: nox.Session) -> None:
    """ruff on all code, and the import rules."""
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("lint-imports")


@nox.session
def types(session: nox.Session) -> None:
    """Strict mypy on the source."""
    session.run("mypy")


@nox.session
def specs(session: nox.Session) -> None:
    """The specs are valid, described, and true to their own examples."""
    session.run("python", "-m", "codegen", "lint")
    session.run("buf", "lint", "specs/proto")


@nox.session
def drift(session: nox.Session) -> None:
    """generated/ is exactly what specs/ gives. The interop tests check its TypeScript."""
    session.run("python", "-m", "codegen", "drift")


@nox.session
def tests(session: nox.Session) -> None:
    """All tests but the interop ones. Arguments after -- go to pytest."""
    session.run("pytest", *(session.posargs or ["--numprocesses", "3", "--dist", "worksteal"]))


@nox.session(default=False)
def interop(session: nox.Session) -> None:
    """The tests that need a package registry, another toolchain, a whole installation or a fuzzer."""
    session.run("pytest", "-m", "interop", *(session.posargs or ["--numprocesses", "2", "--dist", "loadgroup"]))


@nox.session(default=False)
def chaos(session: nox.Session) -> None:
    """30,000 orders on Kafka while servers are killed and unplugged: -- --help. Needs root, Java and Maven."""
    session.run("python", "-m", "tests.chaos", *session.posargs)


@nox.session(default=False)
def breaking(session: nox.Session) -> None:
    """Name each change to specs/ that would break a partner or a consumer: -- REF. Needs Go."""
    session.run("python", "-m", "codegen.breaking", *session.posargs)


@nox.session(default=False)
def generate(session: nox.Session) -> None:
    """Write generated/ from specs/. Its TypeScript needs npm."""
    session.run("python", "-m", "codegen", "generate")


@nox.session(default=False)
def bench(session: nox.Session) -> None:
    """Measure Andes beside its baselines, or run one benchmark by name: -- soak."""
    for name in session.posargs[:1] or ("costs", "kafka_saga", "gateway_limit", "accepting", "pressure", "growth"):
        session.run("python", "-m", f"benchmarks.{name}", *session.posargs[1:])


@nox.session(default=False)
def migration(session: nox.Session) -> None:
    """Draft a migration from a package's tables.py: -- andes.services.orders "add gift notes"."""
    session.run("python", "-m", "codegen.migration", *session.posargs)


@nox.session(default=False)
def lock(session: nox.Session) -> None:
    """Write requirements.lock from pyproject.toml. Add -- --upgrade for the latest versions."""
    session.run(
        *("uv", "pip", "compile", "--quiet", "--universal", "--python-version", "3.11", "--no-annotate"),
        *("--all-extras", "--group", "dev", "--custom-compile-command", "./run nox -s lock"),
        *("pyproject.toml", "--output-file", "requirements.lock", *session.posargs),
    )
