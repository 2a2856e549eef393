import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from opinery.io import chunks
from opinery.io.domain import read_taxonomy

expect.set_options(timeout=30_000)


class Server:
    def __init__(self, command):
        self._command = command
        self.start(0)

    def start(self, port):
        self._process = subprocess.Popen([*self._command, "--port", str(port)], stdout=subprocess.PIPE, text=True)
        self.address, self.port = re.search(r"http://127\.0\.0\.1:(\d+)", self._process.stdout.readline()).group(0, 1)

    def kill(self):
        self._process.kill()
        self._process.communicate()


@pytest.fixture(scope="module")
def run(mined, tmp_path_factory):
    return shutil.copytree(mined, tmp_path_factory.mktemp("served") / "my run")


@pytest.fixture(scope="module")
def server(command, run):
    server = Server(command("serve", run))
    yield server
    server.kill()


@pytest.fixture
def page(browser, server):
    """The test fails on a script error, an alert, a breach of the page's policy, or a request to another place."""
    context = browser.new_context(base_url=server.address, viewport={"width": 1280, "height": 800})
    page, troubles = context.new_page(), []
    page.on("pageerror", troubles.append)
    page.on("dialog", lambda dialog: (troubles.append(dialog), dialog.dismiss()))
    page.on("console", lambda message: "Content Security" in message.text and troubles.append(message))
    page.on("request", lambda request: request.url.startswith(server.address) or troubles.append(request))
    yield page
    context.close()
    assert not troubles


def labels(run):
    lines = (run / "labels.jsonl").read_text(encoding="utf-8").splitlines()
    return {line["id"]: line for line in map(json.loads, lines)}


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def accept(page):
    key = page.locator("#labelling").get_attribute("data-key")
    page.keyboard.press("Enter")
    expect(page.locator("#labelling")).not_to_have_attribute("data-key", key)


def drag_over(page, words):
    """Selects with the mouse."""
    box = page.evaluate(
        """(words) => {
            window.find(words, true);
            const box = getSelection().getRangeAt(0).getBoundingClientRect().toJSON();
            getSelection().removeAllRanges();
            return box;
        }""",
        words,
    )
    page.mouse.move(box["left"] + 1, box["top"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, box["top"] + box["height"] / 2, steps=2)
    page.mouse.up()


def test_exploring(page):
    page.goto("/")
    first = page.locator(".review").first.inner_text()
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".pager")).to_contain_text("Page 2 of 3")
    page.go_back()
    expect(page.locator(".review").first).to_have_text(first, use_inner_text=True)
    page.get_by_label("Words").fill("ALERT")
    expect(page.locator("#total")).to_have_text("1 review")
    expect(page.locator(".review")).to_contain_text("<script>alert(1)</script>")
    expect(page.locator(".review mark.negative")).to_have_text("awful")
    page.get_by_label("Highest rating").fill("1")
    expect(page.locator(".empty")).to_contain_text("No review matches")

    page.goto("/report?min_rating=2")
    count = page.locator(".tree .right button").first
    number = count.inner_text()
    count.click()
    expect(page.locator("#total")).to_have_attribute("data-total", number)
    expect(page.get_by_label("Lowest rating")).to_have_value("2")

    page.goto("/try")
    page.get_by_label("A review").fill("😀 The battery is great.")
    expect(page.locator("#tried mark.positive")).to_have_text("great")


def test_no_screen_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    for path in ("/", "/taxonomy?feature=vacuum+>+wifi", "/label", "/docs"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path


def test_selections_count_code_points(page, run, keys):
    japanese = {"id": "japanese", "text": "𠮷田です😀。電池の持ちがとても悪いです。", "language": "ja"}
    with (run / "labels.jsonl").open("a") as file:
        print(json.dumps(japanese), file=file)
    keys = keys | {"japanese": chunks.key(japanese["text"], "ja")}
    for name, aspect, opinion in (("emoji", "𝒳 dock", "flimsy"), ("japanese", "電池の持ち", "とても悪い")):
        page.goto(f"/label?key={keys[name]}")
        press(page, "x " * page.locator("[data-number]").count())
        expect(page.locator("#opinions")).to_contain_text("No opinion")
        drag_over(page, opinion)
        press(page, "n 2")
        expect(page.locator("[data-number] .negative")).to_be_visible()
        drag_over(page, aspect)
        page.get_by_role("button", name="Set aspect").click()
        accept(page)
        line = labels(run)[name]
        [label] = line["opinions"]
        for words, span in ((aspect, label["aspect"]), (opinion, label["opinion"])):
            start = line["text"].index(words)
            assert span == {"text": words, "start": start, "end": start + len(words)}
    page.goto(f"/label?key={keys['japanese']}")
    expect(page.locator("#text")).to_have_attribute("lang", "ja")
    press(page, "ArrowRight Shift+ArrowRight Shift+ArrowRight Shift+ArrowLeft")
    assert page.evaluate("getSelection().toString()") == "とても悪い"
    page.get_by_role("button", name="Remove from the labels").click()
    expect(page.locator("#toast")).to_contain_text("Removed")
    assert "japanese" not in labels(run)


def test_a_second_tab_is_told_and_brought_up_to_date(page, run):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto("/taxonomy?feature=vacuum+>+noise")
    other.get_by_label("Words").fill("racket, din")
    other.keyboard.press("Enter")
    expect(other.locator(".words")).to_contain_text("din")
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#toast")).to_contain_text("changed in another tab")
    page.get_by_role("button", name="Split…").click()
    page.get_by_label("Its name").fill("volume")
    page.get_by_label("din", exact=True).check()
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_have_text("Split volume from noise")
    assert read_taxonomy(run / "taxonomy.yaml").features["vacuum > noise > volume"].words == ("din",)
    page.locator("#unplaced [data-home]").first.click()
    page.keyboard.type("odds\n")
    expect(page.locator(".features")).to_contain_text("odds")
    page.get_by_role("button", name="Undo: Added odds").click()
    expect(page.locator(".features")).not_to_contain_text("odds")


def test_the_whole_loop(page, server, run, keys, cli):
    page.goto("/taxonomy")
    noise = page.locator('[data-count="reviews vacuum > noise"]')
    before = int(noise.inner_text())
    page.locator(".features").get_by_role("link", name="battery").click()
    page.get_by_role("button", name="Merge into…").click()
    page.keyboard.type("noi\n")
    expect(page.locator("#toast")).to_have_text("Merged battery into noise")
    merged = noise.inner_text()
    assert int(merged) > before

    page.get_by_role("link", name="Label", exact=True).click()
    page.wait_for_url("**/label")  # Until the page has loaded, its script hears no key.
    for _ in range(6):
        accept(page)
    page.goto(f"/label?key={keys['hostile']}")
    page.locator("[data-number]", has_text="awful").click()
    press(page, "3 x u ArrowRight Shift+ArrowLeft o f")
    page.keyboard.type("pri\n")
    accept(page)

    server.kill()
    server.start(server.port)
    page.goto("/taxonomy")
    expect(noise).to_have_text(merged)
    expect(page.locator("#undo")).to_have_text("Undo: Merged battery into noise")
    assert "# lasts an hour" in (run / "taxonomy.yaml").read_text()
    page.goto(f"/label?key={keys['hostile']}")
    expect(page.locator("[data-number]", has_text="is awful")).to_contain_text(re.compile(r"neutral.*price", re.S))

    _, *words = shlex.split(page.locator("#command").text_content())
    learnt = cli(*words, "--engine", "patterns")
    assert learnt.returncode == 0, learnt.stderr
    assert read_taxonomy(Path(words[-1], "taxonomy.yaml")) == read_taxonomy(run / "taxonomy.yaml")
    assert "awful" in "".join(file.read_text("utf-8") for file in Path(words[-1], "patterns").glob("*.csv"))
