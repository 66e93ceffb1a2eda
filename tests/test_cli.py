import nbformat
import pytest

from minimaxlab import cli
from minimaxlab.saving import WIDGET_VIEW, keep_pictures
from tests.course.lessons import LESSONS

FIRST, LAST = (LESSONS[name].name for name in (min(LESSONS), max(LESSONS)))


def test_the_default_folder_gets_every_lesson(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli.main(["--no-launch"])
    for lesson in LESSONS.values():
        assert (tmp_path / "course" / lesson.name).read_bytes() == lesson.read_bytes()


@pytest.mark.parametrize("work", [b'{"cells": [{"source": "mine"}]}', b"", b"\xff\xfe"])
def test_a_learners_file_is_named_and_never_touched(tmp_path, capsys, work):
    (tmp_path / FIRST).write_bytes(work)
    cli.main([str(tmp_path), "--no-launch"])
    assert (tmp_path / FIRST).read_bytes() == work
    assert (tmp_path / LAST).exists()
    said = capsys.readouterr().out
    assert FIRST in said
    assert "fresh copy" in said


def test_running_a_lesson_does_not_make_it_differ(tmp_path):
    cli.add_missing(tmp_path)
    notebook = nbformat.read(tmp_path / FIRST, as_version=4)
    notebook.cells[1].outputs = []
    nbformat.write(notebook, tmp_path / FIRST)
    assert cli.differing(tmp_path) == []


def test_a_file_in_the_folders_place_is_explained(tmp_path, capsys):
    (tmp_path / "course").write_text("notes")
    with pytest.raises(SystemExit):
        cli.main([str(tmp_path / "course"), "--no-launch"])
    assert "Name another folder" in capsys.readouterr().err


def test_saving_leaves_a_learners_own_widgets_alone():
    ours = {"data": {WIDGET_VIEW: {}, "image/png": ""}, "metadata": {"minimaxlab": "explorer"}}
    theirs = {"data": {WIDGET_VIEW: {}}, "metadata": {}}
    keep_pictures({"cells": [{"outputs": [ours, theirs, {"text": "a stream"}]}, {}]})
    assert (list(ours["data"]), list(theirs["data"])) == (["image/png"], [WIDGET_VIEW])
