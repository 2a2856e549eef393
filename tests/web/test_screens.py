import html
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

import opinery
from opinery.io.folder import own
from opinery.web import extract
from opinery.web.app import create_app
from opinery.web.server import serve

TEXT = "😀 The wifi is terrible, but the battery is great."
WIFI, APP = "vacuum > wifi", "vacuum > app"


def data(response, name):
    return html.unescape(re.search(rf"""data-{name}=(["'])(.*?)\1""", response.text)[2])


def edit(client, version=None, **fields):
    version = version or data(client.get("/taxonomy"), "version")
    return client.post("/api/taxonomy/edit", json={"version": version, "edit": fields})


def features(client):
    return [one["feature"] for one in client.post("/api/extract", json={"text": TEXT}).json()["opinions"]]


def accept(client, address="/label"):
    page = client.get(address)
    review = json.loads(data(page, "review"))
    body = {"version": data(page, "version"), "opinions": review["opinions"]}
    client.post(f"/api/labels/{data(page, 'key')}/save", json=body).raise_for_status()
    return review["id"]


def test_the_api_gives_the_documented_line_of_extract_to_clients_at_once(client, run):
    [expected] = opinery.extract([TEXT], taxonomy=run / "taxonomy.yaml")
    with ThreadPoolExecutor(8) as pool:
        lines = list(pool.map(lambda _: client.post("/api/extract", json={"text": TEXT}).json(), range(16)))
    assert lines == [expected.to_dict()] * 16
    assert extract.Line(**lines[0]).model_dump(exclude_unset=True) == lines[0]
    assert client.post("/api/extract", json={"text": " ", "id": "x"}).json()["skipped"]
    assert list(client.get("/openapi.json").json()["paths"]) == ["/api/extract"]
    assert "subject_span" in client.get("/docs").text and "https://" not in client.get("/docs").text


def test_the_app_counts_what_report_writes_after_an_edit(client, run):
    assert features(client) == [WIFI, "vacuum > battery"]
    assert edit(client, action="merge", feature=WIFI, to=APP).json()["summary"] == "Merged wifi into app"
    assert features(client) == [APP, "vacuum > battery"]
    bench = client.app.state.workbench
    live = bench.snapshot(bench.files.state()).run.opinions
    client.post("/api/taxonomy/report", json={}).raise_for_status()
    written = opinery.Results(run)
    assert live.to_pylist() == written.opinions.to_pylist()
    row = next(row for row in written.summary.to_pylist() if row["feature"] == APP)
    assert int(data(client.get("/", params={"feature": APP, "polarity": "negative"}), "total")) == row["negative"]


def test_a_stale_tab_is_refused(client, keys):
    stale = data(client.get("/taxonomy"), "version")
    assert edit(client, stale, action="delete", feature=WIFI).is_success
    assert edit(client, stale, action="delete", feature=APP).status_code == 409
    accept(client, f"/label?key={keys['r001']}")
    assert client.post(f"/api/labels/{keys['r001']}/save", json={"version": "", "opinions": []}).status_code == 409


def test_the_app_works_beside_mine_and_its_labels_outlast_it(client, run, write_reviews, sample_rows):
    with own(run, "run.json"):
        labelled = [accept(client) for _ in range(3)]
        assert edit(client, action="rename", feature=APP, name="software").is_success
    saved = (run / "labels.jsonl").read_bytes()
    assert len(set(labelled)) == 3 and b'"confidence": 0' not in saved
    opinery.mine(write_reviews(sample_rows[60:40:-1]), run, threads=1)
    assert data(client.get("/"), "total") == "20" and "software" in client.get("/").text
    assert (run / "labels.jsonl").read_bytes() == saved
    assert accept(client, f"/label?key={json.loads(data(client.get('/label'), 'saved'))[0]}") == labelled[0]


def test_an_edit_in_a_text_editor_shows_at_once(client, run, keys):
    accept(client, f"/label?key={keys['hostile']}")
    (run / "taxonomy.yaml").write_text("name: vacuum\nfeatures: [oops\n")
    assert "taxonomy.yaml, line 3" in client.get("/").text
    (run / "taxonomy.yaml").write_text("name: vacuum\nfeatures: [wifi]\n")
    assert features(client)[0] == WIFI and "lacks a feature of 1 labelled review" in client.get("/label").text


def test_an_edit_that_would_break_an_override_is_refused(run, tmp_path):
    (tmp_path / "domain").mkdir()
    (tmp_path / "domain/overrides.csv").write_text("term,feature,polarity\nterrible,noise,\n")
    opinery.Miner(domain=tmp_path / "domain").report(run)
    client = TestClient(create_app(run), base_url="http://localhost")
    assert features(client)[0] == "vacuum > noise"
    assert "overrides.csv" in edit(client, action="delete", feature="vacuum > noise").json()["detail"]
    assert "noise" in (run / "taxonomy.yaml").read_text()


def test_a_label_that_contradicts_the_saved_ones_is_warned_of(client, run, keys):
    said = {"aspect": "app", "opinion": "awful", "feature": APP, "polarity": "negative"}
    lines = [{"text": f"The app is awful on day {day}.", "opinions": [said]} for day in range(4)]
    (run / "labels.jsonl").write_text("".join(json.dumps(line | {"id": line["text"]}) + "\n" for line in lines))
    for polarity, warned in (("negative", False), ("positive", True)):
        drawn = client.post(f"/api/labels/{keys['hostile']}/check", json={"opinions": [said | {"polarity": polarity}]})
        assert ("Opposite polarity" in drawn.json()["html"]) == warned


def test_a_run_without_an_analysed_review_has_its_screens(tmp_path, write_reviews):
    rows = [{"review": "Der Akku ist leider schon nach einer Woche kaputt gegangen."}] * 3
    client = TestClient(
        create_app(opinery.mine(write_reviews(rows), tmp_path / "run").path), base_url="http://localhost"
    )
    for path in ("/", "/report", "/label"):
        assert "could be analysed" in client.get(path).text
    assert "Every opinion has a place" in client.get("/taxonomy").text


def test_a_port_in_use_is_one_line(run):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(opinery.OpineryError, match="is in use"):
        serve(run, taken.getsockname()[1], print)
