"""The Korean lessons have the English ones' code, and translate their present text.

A test that compares the two editions has the marker `korean`, so that a change to the English alone
passes the default tests.
"""

import copy
import re

import mistune
import pytest

from helpers.checking.catalogue import lesson_of
from tools import korean
from tools.lessons import KOREAN, LESSONS, read

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
each_translation = pytest.mark.parametrize("path", KOREAN, ids=lambda path: path.stem)
HANGUL = re.compile("[가-힣]")


def texts(path):
    return [cell for cell in read(path).cells if cell.cell_type == "markdown"]


@pytest.mark.korean
def test_both_editions_have_the_same_lessons():
    assert [path.name for path in KOREAN] == [path.name for path in LESSONS]


@pytest.mark.korean
@each_lesson
def test_the_code_the_tags_and_the_slides_are_the_same(path):
    def frame(notebook):
        return [
            (cell.id, cell.cell_type == "code" and cell.source, cell.metadata | {"translates": ""})
            for cell in notebook.cells
        ]

    advice = f"Run: python -m tools.korean sync {lesson_of(path.name)}"
    assert frame(read(korean.korean_of(path))) == frame(read(path)), advice


@pytest.mark.korean
@each_lesson
def test_each_text_cell_translates_the_present_english(path):
    stale = korean.stale(read(path), read(korean.korean_of(path)))
    assert not stale, (
        f"Stale in ko/{path.name}: {', '.join(stale)}. See docs/contributing/korean.md."
    )


@each_translation
def test_a_translation_keeps_the_code_folds_headings_and_tables(path):
    def shape(text):
        return {
            "code": re.findall(r"^ *```python\n.*?```", text, re.MULTILINE | re.DOTALL),
            "folds": re.findall(r"</?(?:details|summary)>", text),
            "headings": re.findall(r"^#+ ", text, re.MULTILINE),
            "rows": len(re.findall(r"^\|", text, re.MULTILINE)),
        }

    for cell in texts(path):
        is_a_listing = re.fullmatch(r"```[^`]*```", cell.source)
        assert is_a_listing or HANGUL.search(cell.source), cell.id
        assert shape(cell.source) == shape(cell.metadata.translates), cell.id


@each_translation
def test_bold_is_closed_and_each_link_leads_somewhere(path):
    for cell in texts(path):
        prose = re.sub(r"```.*?```|(?<=`)[^`\n]*\*[^`\n]*(?=`)", "", cell.source, flags=re.DOTALL)
        # CommonMark leaves `**` as it is where punctuation is inside it and a letter outside.
        for before, inside, after in re.findall(r"(\w?)\*\*(.+?)\*\*(?=(\w?))", prose, re.DOTALL):
            assert not (after and re.match(r"\W", inside[-1])), (cell.id, inside)
            assert not (before and re.match(r"\W", inside[0])), (cell.id, inside)
        assert "<del>" not in mistune.html(prose), cell.id
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", re.sub(r"`[^`\n]*`", "", prose)):
            assert (path.parent / target).exists(), (cell.id, target)


@pytest.fixture
def pair():
    """A Korean lesson, and the English that it translates, which may be older than today's."""
    english, translated = read(KOREAN[0]), read(KOREAN[0])
    for cell in english.cells:
        cell.source = cell.metadata.pop("translates", cell.source)
    return english, translated


def test_changed_english_makes_that_cell_stale_until_it_is_translated(pair):
    english, old = pair
    cell = english.cells[0]
    cell.source += " One more sentence."
    new = korean.carried(english, old)
    assert korean.stale(english, new) == [cell.id]
    assert new.cells[0].source == old.cells[0].source

    korean.take(english, new, f"<!-- cell {cell.id} -->\n# 새 번역\n\n")
    assert (korean.stale(english, new), new.cells[0].source) == ([], "# 새 번역")


def test_changed_added_and_removed_cells_are_carried_across(pair):
    english, old = pair
    code = next(cell for cell in english.cells if cell.cell_type == "code")
    code.source += "\nanswer = 42"
    english.cells.pop()
    english.cells.insert(1, copy.deepcopy(english.cells[0]))
    english.cells[1].id = "new-cell"
    new = korean.carried(english, old)
    assert [cell.id for cell in new.cells] == [cell.id for cell in english.cells]
    assert code.source in [cell.source for cell in new.cells]
    assert korean.stale(english, new) == ["new-cell"]


@pytest.mark.parametrize("text", ["번역", "<!-- cell nowhere -->\n번역"])
def test_a_translation_for_no_cell_is_refused(pair, text):
    with pytest.raises(SystemExit, match="cell"):
        korean.take(*pair, text)
