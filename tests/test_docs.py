"""The manual agrees with the code: its samples, links, lists and quoted messages."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import helpers
from helpers.approvals.testing.checklist import CHECKS
from helpers.checking.catalogue import lesson_of
from helpers.cli.options import COMMANDS
from helpers.settings import NAMES
from tools.lessons import KOREAN, LESSONS, ROOT, read

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")]
}
COMMAND_LINES = [f"hitl-course {command}" for command in COMMANDS]
SAMPLES = {
    path.name: "\n".join(blocks)
    for path, text in sorted(PAGES.items())
    if (blocks := re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
}


@pytest.mark.parametrize("page", SAMPLES)
def test_a_pages_samples_run_as_one_program(page, tmp_path):
    sample = SAMPLES[page].replace("from hitl_guard", "from helpers.approvals")  # the same package
    (tmp_path / "sample.py").write_text(sample, encoding="utf-8")
    done = subprocess.run([sys.executable, "sample.py"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def anchors(text):
    headings = re.findall(r"^#+ (.+)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / name).resolve() if name else page
            assert target.exists(), f"{page.name}: {name}"
            assert not anchor or anchor in anchors(PAGES[target]), f"{page.name}: #{anchor}"


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("docs/students/helpers.md", helpers.__all__),
        ("docs/guard/check-gate.md", CHECKS),
        ("docs/students/install.md", NAMES),
        ("docs/students/install.md", COMMAND_LINES),
        ("README.md", [path.name for path in LESSONS]),
        ("README.ko.md", [path.name for path in KOREAN]),
        pytest.param("docs/ko/install.md", NAMES, marks=pytest.mark.korean),
        pytest.param("docs/ko/install.md", COMMAND_LINES, marks=pytest.mark.korean),
    ],
)
def test_a_list_leaves_nothing_out(page, names):
    assert [name for name in names if not re.search(rf"[`/]{name}\b", PAGES[ROOT / page])] == []


def test_the_index_links_to_every_page():
    index = ROOT / "docs/README.md"
    pages = [path.relative_to(index.parent).as_posix() for path in ROOT.glob("docs/*/**/*.md")]
    assert pages and [page for page in pages if f"]({page})" not in PAGES[index]] == []


def rows(page, heading):
    """The cells of each row of the first table under this heading."""
    section = PAGES[ROOT / "docs" / page].split(f"\n## {heading}\n")[1]
    table = re.search(r"(^\|.*\n)+", section, re.MULTILINE)[0]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:]]


def source_of(packages):
    """The packages' code, with each string that runs over several lines joined up."""
    folders = [path for name in packages for path in find_spec(name).submodule_search_locations]
    files = [file for folder in folders for file in Path(folder).rglob("*.py")]
    return re.sub(r'"\n\s*f?"', "", "\n".join(file.read_text(encoding="utf-8") for file in files))


@pytest.mark.parametrize(
    ("heading", "packages"),
    [
        ("LangGraph raises an error", ["langgraph", "langchain", "langchain_core"]),
        pytest.param("LangGraph's server refuses", ["langgraph_api"], marks=pytest.mark.elective),
        ("The guard refuses the graph", ["helpers.approvals"]),
        ("The panel says", ["helpers.views"]),
    ],
)
def test_each_quoted_message_is_in_the_source(heading, packages):
    quoted = [
        re.findall(r"`(.+?)`", row[0]) for row in rows("students/troubleshooting.md", heading)
    ]
    assert quoted and all(quoted)
    source = source_of(packages)
    for message in (message for row in quoted for message in row):
        with_its_gaps = r'"?\{.+?\}'.join(map(re.escape, message.split("…")))
        found = re.search(with_its_gaps, source)
        assert found, message


@pytest.mark.parametrize(
    "path", LESSONS + KOREAN, ids=lambda path: path.parent.name + lesson_of(path.name)
)
def test_the_instructors_row_has_the_lessons_own_minutes_and_headings(path):
    table = (
        ("ko/teaching.md", "레슨별 안내")
        if path in KOREAN
        else ("instructors/teaching.md", "Each lesson")
    )
    by_lesson = {row[0]: row[1:3] for row in rows(*table)}
    minutes, live = by_lesson[lesson_of(path.name)]
    prose = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    time = re.search(r"\*\*(?:Time|소요 시간):\*\*\D+(\d+)\D+(\d+)", prose)
    assert minutes == " + ".join(time.groups())
    named = set(re.findall(r'"(.+?)"', live))
    assert named and named <= set(re.findall(r"^#+ (.+)", prose, re.MULTILINE))
