"""`.ci/run`, the workflow and the packaging files agree, and no test is left out of every part."""

import re
import tomllib
from itertools import combinations

from packaging.specifiers import SpecifierSet

from tests.platforms.pythons import NEWEST, OLDEST, RUN
from tools.lessons import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PYTEST = PROJECT["tool"]["pytest"]["ini_options"]
MARKERS = [line.partition(":")[0] for line in PYTEST["markers"]]


def selections():
    """The default `-m` expression, and each one in `.ci/` that no `-k` narrows."""
    scripts = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / ".ci").iterdir())
    code = re.sub(r"(?m)^ *#.*", "", scripts).replace("$APART", re.search(r'APART="(.*)"', RUN)[1])
    found = re.findall(r'(?m)(?:\bmarked|pytest .*-m) (?:"([a-z ()]+)"|([a-z]+))(?!.* -k )', code)
    return [PYTEST["addopts"][PYTEST["addopts"].index("-m") + 1], *map("".join, found)]


def parts_that_run(marked, expressions):
    return [text for text in expressions if eval(text, {name: name in marked for name in MARKERS})]


def test_a_test_with_any_markers_runs_in_some_part():
    expressions = selections()
    for size in range(4):
        for marked in combinations(MARKERS, size):
            assert parts_that_run(marked, expressions), marked


def test_a_test_that_needs_its_own_part_runs_in_no_other():
    expressions = selections()
    apart = {"korean", "school", "firefox", "wine"}
    for own in apart:
        (expression,) = parts_that_run({own, *(set(MARKERS) - apart)}, expressions)
        assert expression.startswith(own)


def test_a_plain_run_has_every_part():
    listed = re.search(r"PARTS=\((.*)\)", RUN)[1].split()
    assert sorted(listed) == sorted(re.findall(r"(?m)^part_(\w+)\(\)", RUN))


def test_the_pythons_that_are_tested_are_the_ends_of_those_that_are_allowed():
    allowed = SpecifierSet(PROJECT["project"]["requires-python"])
    versions = list(allowed.filter(f"3.{minor}" for minor in range(100)))
    assert (versions[0], versions[-1]) == (OLDEST, NEWEST)
    workflow = (ROOT / ".github/workflows/test.yml").read_text(encoding="utf-8")
    assert f'python: ["{OLDEST}", "{NEWEST}"]' in workflow
    conda = (ROOT / "environment.yml").read_text(encoding="utf-8")
    assert re.search(r"- python=(\S+)", conda)[1] in (OLDEST, NEWEST)


def test_a_part_that_looks_in_one_folder_misses_no_test():
    for marker, folder in {"school": "tests/school", "firefox": "tests/browser"}.items():
        for path in (ROOT / "tests").rglob("*.py"):
            if f"mark.{marker}".encode() in path.read_bytes():
                assert path.is_relative_to(ROOT / folder)
