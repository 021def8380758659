"""The AsyncAPI project's own parser reads our bundle."""

import asyncio
import json
import shutil

import pytest

from tests.support.process import ROOT, run

pytestmark = pytest.mark.interop


@pytest.fixture(scope="module")
def parse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parser") / "node"
    shutil.copytree(ROOT / "tests/interop/node", folder, ignore=shutil.ignore_patterns("node_modules"))
    # The parser's only telemetry is an install script.
    installed = asyncio.run(run("npm", "ci", "--ignore-scripts", cwd=folder))
    assert installed.returncode == 0, installed.stderr

    async def parsed(document):
        done = await run("node", "validate-asyncapi.js", cwd=folder, input=json.dumps(document))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return parsed


@pytest.fixture
def bundle():
    return json.loads((ROOT / "generated/andes_contracts/specs/asyncapi.json").read_text())


async def test_the_bundle_is_valid_asyncapi(parse, bundle):
    assert await parse(bundle) == {"errors": [], "topics": [topic["address"] for topic in bundle["channels"].values()]}


async def test_the_parser_finds_a_mistake(parse, bundle):
    bundle["operations"]["readPrices"]["action"] = "subscribe"
    assert any(error.startswith("operations.readPrices.action") for error in (await parse(bundle))["errors"])
