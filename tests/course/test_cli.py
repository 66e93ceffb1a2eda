import nbformat
import pytest

import minimaxlab as ml
from minimaxlab.course import cli
from minimaxlab.course.saving import WIDGET_VIEW, keep_pictures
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


@pytest.mark.parametrize(
    ("command", "for_jupyter"),
    [
        ("--no-browser mine", "--no-browser"),
        ("--port 8899 mine --allow-root", "--port 8899 --allow-root"),
        ("--ip=127.0.0.1 -y mine", "--ip=127.0.0.1 -y"),
        ("mine --ServerApp.port 0", "--ServerApp.port 0"),
    ],
)
def test_options_go_to_jupyter_wherever_the_folder_stands(
    tmp_path, monkeypatch, command, for_jupyter
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli.LabApp, "launch_instance", (launches := []).append)
    cli.main(command.split())
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]
    assert launches[0][0] == f"--ServerApp.root_dir={tmp_path / 'mine'}"
    assert launches[0][2:] == for_jupyter.split()


@pytest.mark.parametrize("inside", ["course", "course/notes"])
def test_a_launch_inside_the_course_opens_the_same_course(tmp_path, monkeypatch, capsys, inside):
    cli.add_missing(tmp_path / "course")
    (tmp_path / "course/notes").mkdir()
    monkeypatch.chdir(tmp_path / inside)
    cli.main(["--no-launch"])
    assert f"{tmp_path / 'course'} (0 files added)" in capsys.readouterr().out


def test_one_downloaded_lesson_does_not_make_a_folder_the_course(tmp_path, monkeypatch):
    (tmp_path / FIRST).write_bytes(LESSONS[min(LESSONS)].read_bytes())
    monkeypatch.chdir(tmp_path)
    cli.main(["--no-launch"])
    assert sorted(path.name for path in tmp_path.iterdir()) == [FIRST, "course"]


def test_the_version_is_ours(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        cli.main(["--no-browser", "--version"])
    assert capsys.readouterr().out == f"minimaxlab {ml.__version__}\n"
    assert list(tmp_path.iterdir()) == []


def test_saving_leaves_a_learners_own_widgets_alone():
    ours = {"data": {WIDGET_VIEW: {}, "image/png": ""}, "metadata": {"minimaxlab": "explorer"}}
    theirs = {"data": {WIDGET_VIEW: {}}, "metadata": {}}
    keep_pictures({"cells": [{"outputs": [ours, theirs, {"text": "a stream"}]}, {}]})
    assert (list(ours["data"]), list(theirs["data"])) == (["image/png"], [WIDGET_VIEW])
