import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import opinery

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sample():
    return Path(opinery.__file__).with_name("sample") / "made-up-reviews.csv"


@pytest.fixture(scope="session")
def sample_rows(sample):
    with sample.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def write_reviews(tmp_path):
    def write(rows, name="reviews.csv"):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def command():
    return lambda *arguments: [sys.executable, "-m", "opinery", *map(str, arguments)]


@pytest.fixture(scope="session")
def cli(command):
    def run(*arguments, **options):
        return subprocess.run(command(*arguments), capture_output=True, encoding="utf-8", **options)

    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])
