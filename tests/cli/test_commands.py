import json
import os
import resource
import select
import signal
import subprocess
import time

import pytest

FIELDS = [
    *("aspect", "opinion", "feature", "polarity", "strength", "confidence"),
    *("negated", "aspect_of", "property", "holder", "subject", "subject_span"),
]


@pytest.fixture
def many(write_reviews, sample_rows):
    rows = [row | {"review": f"{row['review']} Order {copy}."} for copy in range(8) for row in sample_rows]
    return write_reviews(rows)


def test_extract_prints_a_line_per_review(cli):
    done = cli("extract", "-", input="The lid is great.\n\nThe lid is great.\n")
    first, empty, again = map(json.loads, done.stdout.splitlines())
    assert list(first) == ["id", "text", "language", "opinions"]
    assert list(first["opinions"][0]) == FIELDS
    assert first["opinions"][0]["aspect"] == {"text": "lid", "start": 4, "end": 7}
    assert (empty["opinions"], empty["skipped"]) == ([], "empty")
    assert again == first | {"id": "3"}


def test_mine_then_report_and_export(cli, sample, tmp_path):
    done = cli("mine", sample, "-o", tmp_path)
    assert "battery" in done.stdout
    assert str(tmp_path / "report.html") in done.stdout
    assert "300 rows read: 300 analysed, 0 skipped" in done.stderr
    exported = cli("report", tmp_path, "--export", "xlsx").stdout.split("Export: ")[1].strip()
    assert (tmp_path / exported).read_bytes().startswith(b"PK")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mine", "missing.csv", "-o", "run"], "missing.csv"),
        (["mine", "reviews.csv", "-o", "reviews.csv"], "is a file"),
        (["mine", "reviews.csv", "-o", "reviews.csv/run"], "Not a directory"),
        (["mine", "reviews.csv", "-o", "run", "--taxonomy", "broken.yaml"], "broken.yaml, line 2"),
        (["mine", "reviews.csv", "-o", "run", "--by", "colour"], "colour"),
        (["extract", "reviews.csv", "--text", "body"], "body"),
        (["extract", "reviews.csv", "--domain", "nowhere"], "not a domain folder"),
        (["extract", "reviews.csv", "--engine", "steam"], "no engine 'steam'"),
        (["extract", "reviews.csv", "--min-confidence", "80"], "from 0 to 1"),
        (["discover", "reviews.csv", "-o", "domain"], "No opinions were found"),
        (["report", "nowhere"], "not a run folder"),
    ],
)
def test_a_user_error_is_one_line(cli, tmp_path, arguments, message):
    (tmp_path / "reviews.csv").write_text("id,review\n1,I ordered it on a Monday.\n")
    (tmp_path / "broken.yaml").write_text("name: a\nfeature: [b]\n")
    done = cli(*arguments, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("Error: ")
    assert message in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def test_a_closed_pipe_ends_quietly(command, many):
    with subprocess.Popen(command("extract", many), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["id"] == "r001"
        process.stdout.close()
        assert all(line.startswith(b"columns") for line in process.stderr)


def test_a_stopped_run_resumes_to_the_same_summary(cli, command, many, tmp_path):
    whole, run = tmp_path / "whole", tmp_path / "run"
    assert cli("mine", many, "-o", whole).returncode == 0

    def chunks():
        return {file: file.stat().st_mtime_ns for file in run.glob("chunks/*/*.parquet")}

    def heed_ctrl_c():  # A shell starts background jobs with SIGINT ignored.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    for stop in (signal.SIGKILL, signal.SIGINT):
        before = chunks()
        arguments = command("mine", many, "-o", run, "--threads", 1)
        with subprocess.Popen(arguments, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c) as process:
            while chunks() == before and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(stop)
            assert b"Traceback" not in process.stderr.read()
        assert not (run / "summary.csv").exists()
    kept = chunks()
    assert cli("mine", many, "-o", run).returncode == 0
    assert kept.items() < chunks().items()
    for name in ("summary.csv", "taxonomy.yaml", "opinions.parquet", "report.html"):
        assert (run / name).read_bytes() == (whole / name).read_bytes()


def test_a_disk_that_fills_up_gets_one_line_and_the_run_resumes(cli, sample, tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    done = cli("mine", sample, "-o", tmp_path, preexec_fn=small_disk)
    assert "Free some disk space" in done.stderr.splitlines()[-1]
    assert not (tmp_path / "report.html").exists()
    assert cli("mine", sample, "-o", tmp_path).returncode == 0


def test_a_review_past_the_limit_is_skipped_under_a_memory_cap(cli, tmp_path):
    (tmp_path / "huge.txt").write_text("word " * 1_000_000 + "\nThe lid is great.\n")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

    done = cli(
        "extract", tmp_path / "huge.txt", "--threads", 1, preexec_fn=cap, env=os.environ | {"OMP_NUM_THREADS": "1"}
    )
    assert [line.get("skipped") for line in map(json.loads, done.stdout.splitlines())] == ["over 1 MB", None]


def test_interactive_discovery_in_a_terminal(command, sample, tmp_path):
    ours, theirs = os.openpty()
    arguments = command("discover", sample, "-o", tmp_path, "--interactive")
    asked, screen = [], b""
    with subprocess.Popen(arguments, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        while process.poll() is None:
            screen += os.read(ours, 4096) if select.select([ours], [], [], 0.1)[0] else b""
            if screen.endswith(b"[q]uit: "):
                asked.append(screen.decode().splitlines()[-2].partition(":")[0])
                os.write(ours, b"y\n" if asked[-1] == "suction" else b"n\n")
                screen = b""
    os.close(ours)
    os.close(theirs)
    taxonomy = (tmp_path / "taxonomy.yaml").read_text()
    assert "name: suction" in taxonomy
    assert len(asked) == asked.index("suction") + 11
    assert "name: mop" not in taxonomy
