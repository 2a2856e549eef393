import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

JSON = {"Content-Type": "application/json"}
GOOD = b'{"text": "Good battery."}'


def test_other_hosts_and_origins_are_refused(client):
    for host in ("evil.example", "127.0.0.1.evil.example", "localhost@evil.example", "evil.example:8765", ""):
        assert client.get("/", headers={"Host": host}).status_code == 400
    assert client.get("/try", headers={"Host": "localhost:9000"}).status_code == 200
    foreign = [{"Origin": origin} for origin in ("http://evil.example", "null", "http://127.0.0.1:9000")]
    for headers in (*foreign, {"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}):
        refused = client.post("/api/taxonomy/undo", json={"version": ""}, headers=headers)
        assert refused.status_code == 403 and "another origin" in refused.text
    assert client.post("/api/extract", content=GOOD, headers=JSON | {"Origin": "http://127.0.0.1:8765"}).is_success
    for use, status in (("document", 200), ("image", 403)):
        assert client.get("/try", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}).status_code == status
    assert "script-src 'self';" in client.get("/try").headers["Content-Security-Policy"]


def test_no_request_reaches_a_file(client):
    for path in ("/static/..%2Fapp.py", "/static/page.html", "/static/%00", "/taxonomy.yaml", "/labels.jsonl"):
        assert client.get(path).status_code == 404


def test_a_bad_request_is_told_why(client):
    cases = [
        (b'{"text": "' + b"a" * 2_000_000 + b'"}', 413, "over 1 MB"),
        ((b" " * 100_000 for _ in range(20)), 413, "over 1 MB"),
        (b'{"text": "' + b"a" * 60_000 + b'"}', 422, "at most 50000"),
        (b"", 400, "not valid JSON"),
        (b'{"text": NaN}', 400, "NaN"),
        (b'{"text": "caf\xe9"}', 400, "not UTF-8"),
        (b'{"text": "half \\ud83d"}', 400, "surrogate"),
        (b"[" * 100_000, 400, "too deeply"),
        (b"{}", 422, "'text'"),
        (b"[]", 422, "the body"),
        (b'{"text": 3}', 422, "string"),
        (b'{"text": "a", "domain": "x"}', 422, "'domain'"),
        (b'{"text": "a", "language": "de"}', 422, "'hr'"),
    ]
    for body, status, cause in cases:
        response = client.post("/api/extract", content=body, headers=JSON)
        assert (response.status_code, cause in response.json()["detail"]) == (status, True), cause
    assert client.post("/api/extract", content=GOOD, headers={"Content-Type": "text/plain"}).status_code == 415
    assert client.get("/api/extract").status_code == 405


@pytest.mark.parametrize("query", ["/?page=0", "/?since=soon", "/?min_rating=nan", "/label?key=" + "9" * 30])
def test_a_bad_address_gets_a_page_that_says_why(client, query):
    response = client.get(query)
    assert response.status_code == 422 and "The request is wrong in" in response.text


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=4) | st.sampled_from(["positive", "vacuum", "\0"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["start", "end", "text"]), inner),
    max_leaves=4,
)
FIELDS = "aspect opinion feature polarity strength negated aspect_of holder property"


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(label=st.dictionaries(st.sampled_from(FIELDS.split()), VALUES, max_size=3), text=st.text(max_size=8))
def test_no_input_makes_the_server_fail(client, keys, label, text):
    opinions = [{"polarity": "positive"} | label]
    assert client.post(f"/api/labels/{keys['emoji']}/check", json={"opinions": opinions, "place": 0}).status_code < 500
    review = {"text": f"{text}\0 is bad", "language": "en"}
    assert client.post("/api/extract", json=review).json()["text"] == review["text"]
    assert client.get("/", params=dict.fromkeys(("words", "product", "feature"), text)).status_code == 200
