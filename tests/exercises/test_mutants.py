"""The tool that tests the checkers can itself find a weak one."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers.checking import lesson_folders
from helpers.checking.exercise import Exercise, expect
from tools import answers, mutants, mutations
from tools.exercise_cells import ExerciseCells


@pytest.mark.parametrize(
    ("source", "mutant"),
    [
        ("a > 20", "a >= 20"),
        ("a > 20", "a > 21"),
        ("a and b", "a or b"),
        ("a and not b", "a and b"),
        ("Field(gt=0)", "Field(ge=0)"),
        ("pay(a, key=k)", "pay(a)"),
        ("a.strip()", "a"),
        ("b.add_node(n).add_edge(START, n)", "b.add_node(n)"),
        ("b.add_edge(START, n)", "pass"),
        ("a if b else c", "a if not b else c"),
        ("{'a': 1, **b}", "{'a': 1}"),
        ("f'{a}-{b}'", "f'{a}-'"),
        ("with lock:\n    a", "if True:\n    a"),
        ("for a in b:\n    c", "for a in b:\n    c\n    break"),
    ],
)
def test_a_kind_of_mistake_is_made(source, mutant):
    assert mutant in [made.code for made in mutations.mutants(source)]


def test_each_mutant_has_a_name_that_other_lines_do_not_change():
    source = "def f():\n    return [1, 1]"
    names = [made.name for made in mutations.mutants(source)]
    assert len(set(names)) == len(names) and "f: 1 -> 2 (2)" in names
    assert set(names) < {made.name for made in mutations.mutants(f"x = 1\n{source}")}


def test_a_checker_that_skips_the_boundary_is_found_out(monkeypatch, tmp_path):
    def checker(must_ask):
        expect(must_ask(100) is True and must_ask(5) is False, "Wrong.")
        return "Right."

    exercise = Exercise(checker, ("A hint.",), "def must_ask(dollars):\n    return dollars > LIMIT")
    monkeypatch.setattr(lesson_folders, "exercises", lambda lesson: {"00-ask": exercise})
    monkeypatch.setattr(answers, "FOLDER", tmp_path)
    (tmp_path / "lesson00").mkdir()
    (tmp_path / "lesson00/survivors.py").write_text("SURVIVORS = {'00-ask': {'gone': 'Equal.'}}")
    cells = [
        new_code_cell("from helpers import check\nLIMIT = 20", metadata={"tags": ["setup"]}),
        new_code_cell('check("00-ask", must_ask)', metadata={"tags": ["exercise"]}),
    ]
    score = mutants.score(ExerciseCells(new_notebook(cells=cells)), "00-ask")
    assert [made.name for made in score.unexplained] == [
        "must_ask: dollars > LIMIT -> dollars >= LIMIT"
    ]
    assert (score.tried, score.stale) == (3, ["gone"])
