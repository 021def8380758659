import shutil

import pytest

from tests.support.process import ROOT


@pytest.fixture
def specs(tmp_path):
    return shutil.copytree(ROOT / "specs", tmp_path / "specs")
