"""Installs outside the checkout, in the ways that the docs give."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.process import ROOT, run

pytestmark = pytest.mark.interop
UV = Path(sys.executable).parent / "uv"


async def succeed(*command, **options):
    done = await run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
async def repository(tmp_path):
    """The work tree as a git repository, so that changes not yet committed are tested too."""
    copy = tmp_path / "repository"
    for name in (await succeed("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)).splitlines():
        if (ROOT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name, follow_symlinks=False)
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "."],
    ):
        await succeed("git", *step, cwd=copy)
    return copy


async def install(environment, requirement):
    await succeed(UV, "venv", "--python", sys.executable, environment)
    constraints = ("--constraints", ROOT / "requirements.lock")
    await succeed(UV, "pip", "install", "--python", environment, *constraints, requirement, cwd=environment)
    return environment / "bin"


@pytest.mark.parametrize("source", ["wheel", "git"])
async def test_the_server_and_the_sdk_each_work_when_installed_alone(source, repository, sandbox_process, tmp_path):
    if source == "wheel":
        for project in (repository, repository / "sdk/python"):
            await succeed(UV, "build", project, "--out-dir", tmp_path / "dist")
        (sdk,), (server,) = (tmp_path / "dist").glob("andes_sdk*.whl"), (tmp_path / "dist").glob("andes_interop*.whl")
        server = f"{server}[postgres]"
    else:
        sdk = f"andes-sdk @ git+file://{repository}#subdirectory=sdk/python"
        server = f"andes-interop[postgres] @ git+file://{repository}"
    andes, partner = await install(tmp_path / "server", server) / "andes", await install(tmp_path / "partner", sdk)
    shutil.rmtree(repository)

    sandbox = await sandbox_process.start(andes=andes, cwd=tmp_path)
    (tmp_path / ".andes").symlink_to(sandbox.data)
    assert "is CONFIRMED" in await succeed(partner / "python", ROOT / "examples/first_order.py", cwd=tmp_path)
    replay = await succeed(
        andes, "replay", ROOT / "examples/trading-day.csv", "--currency", "GBP", "--json", cwd=tmp_path
    )
    assert json.loads(replay)["confirmed"] == 6
    installed = json.loads(await succeed(UV, "pip", "list", "--python", partner / "python", "--format", "json"))
    assert not {package["name"] for package in installed} & {"andes-interop", "pydantic", "asyncpg", "connexion"}
