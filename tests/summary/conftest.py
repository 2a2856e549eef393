import pytest

from opinery.summary import Tally
from tests.summary.runs import make_run, shop


@pytest.fixture(scope="module")
def kettles(tmp_path_factory):
    return Tally(make_run(tmp_path_factory.mktemp("kettles"), shop()))
