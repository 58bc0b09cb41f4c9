import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.cli import main
from helpers.cli.server import WIDGET_VIEW


def test_a_students_own_notebooks_become_linked_pages_with_still_panels(tmp_path):
    panel = new_output("display_data", {WIDGET_VIEW: {"model_id": "m"}, "text/html": "<b>승인</b>"})
    state = {"application/vnd.jupyter.widget-state+json": {"state": {"m": {}}}}
    text = "# A & B title\n\n[next](%EB%91%98%20b.ipynb#End) [absent](c.ipynb)"
    cells = [new_markdown_cell(text), new_code_cell(outputs=[panel])]
    nbformat.write(new_notebook(cells=cells, metadata={"widgets": state}), tmp_path / "a.ipynb")
    nbformat.write(new_notebook(), tmp_path / "둘 b.ipynb")
    before = (tmp_path / "a.ipynb").read_bytes()

    assert main(["handouts", "--dir", ".", "--out", "나눠 줄 것"]) == 0

    pages = {p.name: p.read_text(encoding="utf-8") for p in (tmp_path / "나눠 줄 것").iterdir()}
    assert pages.keys() == {"a.html", "둘 b.html", "index.html"}
    assert "<b>승인</b>" in pages["a.html"]
    assert 'href="%EB%91%98%20b.html#End"' in pages["a.html"]
    assert 'href="c.ipynb"' in pages["a.html"]
    assert '<a href="a.html">A &amp; B title</a>' in pages["index.html"]
    assert not any("<script" in page for page in pages.values())
    assert (tmp_path / "a.ipynb").read_bytes() == before


@pytest.mark.parametrize("content", [b"", b"[]", b'{"nbformat": 4}', b"\xff\xfe{}"])
def test_a_broken_notebook_is_named_and_nothing_is_written(content, tmp_path, capsys):
    (tmp_path / "broken.ipynb").write_bytes(content)
    assert main(["handouts", "--dir", "."]) == 1
    assert "broken.ipynb cannot be read as a notebook" in capsys.readouterr().err
    assert not (tmp_path / "handouts").exists()


def test_a_folder_with_no_notebooks_is_refused(capsys):
    assert main(["handouts", "--dir", "nowhere"]) == 1
    assert "no notebook in nowhere" in capsys.readouterr().err
