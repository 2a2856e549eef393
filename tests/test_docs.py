import re
import shlex
from pathlib import Path

import pytest
import typer

from opinery.cli.commands import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
COMMANDS = typer.main.get_command(app).commands
SHOWN = [
    line
    for page in PAGES
    for block in re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    for line in re.findall(r"(?:^|\| )opinery ([^|>\n]*)", block.replace("\\\n", " "), re.MULTILINE)
]


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_lists_every_command_and_option(name):
    """`make docs` writes the reference anew."""
    section = (ROOT / "docs/cli.md").read_text(encoding="utf-8").split(f"## `opinery {name}`")[1].split("\n## ")[0]
    flags = {flag for option in COMMANDS[name].params for flag in option.opts if flag.startswith("--")}
    assert flags <= set(re.findall(r"--[\w-]+", section))


@pytest.mark.parametrize("line", SHOWN)
def test_a_command_in_the_docs_is_accepted(line):
    name, *arguments = shlex.split(line, comments=True)
    assert COMMANDS[name].make_context(name, arguments).params


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        file = page.parent / target if target else page
        assert file.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
