import pytest

from opinery.report import write_report
from tests.summary.runs import make_run, shop


@pytest.fixture(scope="module")
def kettles(tmp_path_factory):
    run = make_run(tmp_path_factory.mktemp("kettles"), shop())
    write_report(run, "Country")
    return run


@pytest.fixture
def visit(browser):
    """Opens a run's report offline. The test fails on a script error, an alert, or a request for anything else."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 800})
    troubles = []

    def open_report(run):
        page, address = context.new_page(), (run.path / "report.html").as_uri()
        page.on("pageerror", troubles.append)
        page.on("dialog", lambda dialog: (troubles.append(dialog), dialog.dismiss()))
        page.on("request", lambda request: request.url == address or troubles.append(request))
        page.goto(address)
        return page

    yield open_report
    context.close()
    assert not troubles
