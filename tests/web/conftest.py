import json
import shutil

import pytest
from fastapi.testclient import TestClient

import opinery
from opinery.web.app import create_app

TAXONOMY = """\
# Ours, not the model's
name: vacuum
words: [robot]
features:
- name: battery  # lasts an hour
- name: noise
- name: app
- name: wifi  # drops at night
  words: [wi-fi]
- name: price
- name: suction
"""
ODD = {
    "emoji": "👩‍👩‍👧 😀 love it.\r\nThe 𝒳 dock is flimsy and the app is <b>slow</b>.",
    "hostile": "<script>alert(1)</script> The app is awful \"' onload=alert(2) {{ 7 * 7 }}",
    "blank": "",
}


@pytest.fixture(scope="session")
def reviews_file(tmp_path_factory, sample_rows):
    rows = [*sample_rows[:45], *({**sample_rows[0], "id": name, "review": text} for name, text in ODD.items())]
    rows[-2]["product"] = "<img src=x onerror=alert(3)>"
    file = tmp_path_factory.mktemp("input") / "reviews.json"
    file.write_text(json.dumps(rows))
    return file


@pytest.fixture(scope="session")
def mined(tmp_path_factory, reviews_file):
    taxonomy = reviews_file.with_name("taxonomy.yaml")
    taxonomy.write_text(TAXONOMY)
    return opinery.mine(reviews_file, tmp_path_factory.mktemp("mined"), taxonomy=taxonomy, threads=1).path


@pytest.fixture
def run(mined, tmp_path):
    return shutil.copytree(mined, tmp_path / "my run")


@pytest.fixture(scope="session")
def keys(mined):
    """Each review's key, by its id."""
    return {row["review_id"]: row["key"] for row in opinery.Results(mined).reviews.to_pylist()}


@pytest.fixture
def client(run):
    with TestClient(create_app(run), base_url="http://127.0.0.1:8765") as client:
        yield client
