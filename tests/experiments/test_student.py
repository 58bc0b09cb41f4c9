from concurrent.futures import ThreadPoolExecutor

import pytest

from helpers import student_prefix


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "내 수업"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


def test_a_folder_keeps_its_prefix(folder):
    first = student_prefix()
    assert student_prefix() == first == (folder / ".hitl" / "student").read_text(encoding="utf-8")


def test_no_folder_gets_the_start_of_another_folders_prefix(tmp_path, monkeypatch):
    mine = student_prefix()
    monkeypatch.chdir(tmp_path)
    yours = student_prefix()
    assert not mine.startswith(yours) and not yours.startswith(mine)


def test_first_calls_at_once_agree():
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: student_prefix(), range(8)))) == 1


def test_a_file_saved_by_notepad_still_works(folder):
    prefix = student_prefix()
    (folder / ".hitl" / "student").write_bytes(b"\xef\xbb\xbf" + prefix.encode() + b"\r\n")
    assert student_prefix() == prefix


@pytest.mark.parametrize("content", [b"", b"student-", "민지".encode("cp949")])
def test_a_damaged_file_is_refused_and_kept(folder, content):
    """A shortened prefix would make the reset cell delete the whole class's threads."""
    student_prefix()
    path = folder / ".hitl" / "student"
    path.write_bytes(content)
    with pytest.raises(ValueError, match="delete the file to get a new one"):
        student_prefix()
    assert path.read_bytes() == content
