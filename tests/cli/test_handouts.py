import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.cli import main
from helpers.cli.start.server import WIDGET_VIEW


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


def export(folder, *cells):
    nbformat.write(new_notebook(cells=list(cells)), folder / "a.ipynb")
    return main(["handouts", "--dir", "."])


def printing(source, text):
    return new_code_cell(source, outputs=[new_output("stream", text=text)])


def test_answers_are_inside_their_folds_and_nothing_else_is(tmp_path):
    (tmp_path / "dot.png").write_bytes(b"png")
    export(
        tmp_path,
        printing('predict("02-a")', "open 1"),
        printing("resume()", "folded 1"),
        printing('reveal("02-a", 2)', "folded 2"),
        printing("table(mails)", "folded 3"),
        new_markdown_cell("<details><summary>Why?</summary>\n\n*folded 4*\n\n</details>\n\nopen 2"),
        printing("go_on()", "open 3"),
        new_markdown_cell('![one](dot.png) <img alt="two" src="dot.png">'),
    )
    page = BeautifulSoup((tmp_path / "handouts/a.html").read_bytes(), "html.parser").main
    folded = " ".join(fold.extract().text for fold in page.select("details:not([open])"))
    assert all(f"folded {n}" in folded for n in (1, 2, 3, 4)) and "folded" not in page.text
    assert all(f"open {n}" in page.text for n in (1, 2, 3))
    assert [picture["src"] for picture in page.select("img")] == ["data:image/png;base64,cG5n"] * 2


def test_it_replaces_its_own_pages(tmp_path):
    export(tmp_path, new_markdown_cell("Monday"))
    assert export(tmp_path, new_markdown_cell("Tuesday")) == 0
    assert b"Tuesday" in (tmp_path / "handouts/a.html").read_bytes()
    assert b"a.html" in (tmp_path / "handouts/index.html").read_bytes()


@pytest.mark.parametrize(
    "change",
    [
        lambda page: b"my own site",
        lambda page: b"",
        lambda page: page.replace(b"<main>", b"<main>Room 4"),
        lambda page: page + b"Room 4",
    ],
)
def test_it_never_replaces_a_file_that_it_did_not_write(change, tmp_path, capsys):
    export(tmp_path, new_markdown_cell("Monday"))
    index = tmp_path / "handouts/index.html"
    index.write_bytes(change(index.read_bytes()))
    before = {path: path.read_bytes() for path in index.parent.iterdir()}
    assert export(tmp_path, new_markdown_cell("Tuesday")) == 1
    assert "edited since: index.html" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in index.parent.iterdir()} == before
