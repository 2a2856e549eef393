import json
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest

from opinery import Analysis, OpineryError, Opinion, Span
from opinery.domain.editing import Edit
from opinery.io.labels import read_labels
from opinery.io.workspace import ConflictError, Workspace

TAXONOMY = "# Café kettles\r\nname: kettle\r\nfeatures: [lid, spout, price]\r\n".encode("utf-16")
LID, SPOUT = "kettle > lid", "kettle > spout"


@pytest.fixture
def files(tmp_path):
    (tmp_path / "taxonomy.yaml").write_bytes(TAXONOMY)
    return Workspace(tmp_path)


def label(files, text, feature, version=""):
    opinion = Opinion(opinion=Span.of(text, 0, 2), feature=feature, polarity="negative")
    files.label(version, text, Analysis(text, text, "en", (opinion,)))


def features(files):
    return [review.opinions[0].feature for review in files.labels(files.state()).reviews.values()]


def edit(files, *fields, **more):
    files.edit(files.state().version, Edit(*fields, **more))


def test_labels_follow_edits_and_undo_restores_both_after_a_restart(files):
    label(files, "one", LID)
    label(files, "two", SPOUT)
    edit(files, "merge", SPOUT, LID)
    edit(files, "rename", LID, name="top")
    label(files, "later", "kettle > top")
    assert features(files) == ["kettle > top"] * 3
    assert (files.path / "taxonomy.yaml").read_bytes().startswith("# Café kettles\r\n".encode())
    again = Workspace(files.path)
    assert [again.undo(again.state().version) for _ in range(2)] == ["Renamed lid to top", "Merged spout into lid"]
    assert features(again) == [LID, SPOUT, LID]
    assert (files.path / "taxonomy.yaml").read_bytes() == TAXONOMY


def test_a_text_editor_is_neither_overwritten_nor_undone(files):
    edit(files, "delete", LID)
    version = files.state().version
    (files.path / "taxonomy.yaml").write_text("name: kettle\nfeatures: [spout, cord]\n")
    with pytest.raises(ConflictError):
        files.edit(version, Edit("delete", SPOUT))
    with pytest.raises(OpineryError, match="nothing to undo"):
        files.undo(files.state().version)
    with pytest.raises(ConflictError, match="no longer has"):
        label(files, "one", "kettle > price")


def test_of_simultaneous_saves_one_wins_and_the_others_hear_of_it(files):
    with ThreadPoolExecutor(4) as pool:
        saves = [pool.submit(label, Workspace(files.path), text, LID) for text in ("same", "same", "same", "other")]
    assert sorted(type(save.exception()).__name__ for save in saves) == ["ConflictError"] * 2 + ["NoneType"] * 2
    assert len(features(files)) == 2


def test_a_kill_at_any_step_leaves_all_of_an_edit_or_none(files, monkeypatch):
    label(files, "one", SPOUT)
    outcomes = []
    for fatal in count():
        steps = count()

        def dying(move, steps=steps, fatal=fatal):
            def step(*paths):
                if next(steps) == fatal:
                    raise SystemExit
                return move(*paths)

            return step

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", dying(Path.replace))
            patch.setattr(Path, "rename", dying(Path.rename))
            try:
                edit(files, "merge", SPOUT, LID)
                break
            except SystemExit:
                pass
        state = Workspace(files.path).state()
        outcomes.append((SPOUT in state.taxonomy.features, *features(files), len(state.steps)))
        if state.undoable:
            files.undo(state.version)
    assert set(outcomes) == {(True, SPOUT, 0), (False, LID, 1)}


def test_lines_that_a_person_wrote_are_kept_even_if_broken(files):
    own = {"text": "Bad lid", "note": "mine", "opinions": [{"polarity": "neg", "feature": "lid", "opinion": "Bad"}]}
    (files.path / "labels.jsonl").write_text(f"{json.dumps(own)}\r\n{{broken", encoding="utf-8-sig", newline="")
    label(files, "two\u2028lines", SPOUT)
    edit(files, "rename", LID, name="top")
    first, broken, _ = (files.path / "labels.jsonl").read_text(encoding="utf-8").splitlines()
    assert json.loads(first)["note"] == "mine" and broken == "{broken"
    assert "line 2" in files.labels(files.state()).problems[0]
    read = read_labels(files.path / "labels.jsonl", files.state().taxonomy)
    assert [review.opinions[0].feature for review in read.reviews] == ["kettle > top", SPOUT]


def test_a_refusal_is_remembered_and_can_be_undone(files):
    files.refuse(files.state().version, "box")
    assert Workspace(files.path).state().refused == {"box"}
    files.undo(files.state().version)
    assert not files.state().refused and (files.path / "taxonomy.yaml").read_bytes() == TAXONOMY
