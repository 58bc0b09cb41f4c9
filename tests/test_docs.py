"""The manual agrees with the code: samples run, links lead somewhere, lists are whole."""

import re
import subprocess
import sys

import pytest

import helpers
from helpers.gate.checklist import CHECKS
from helpers.settings import NAMES
from tools.lessons import LESSONS, ROOT

PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
SAMPLES = {
    path.name: "\n".join(blocks)
    for path, text in sorted(PAGES.items())
    if (blocks := re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
}


@pytest.mark.parametrize("page", SAMPLES)
def test_a_pages_samples_run_as_one_program(page, tmp_path):
    (tmp_path / "sample.py").write_text(SAMPLES[page], encoding="utf-8")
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
        ("docs/helpers.md", helpers.__all__),
        ("docs/check-gate.md", CHECKS),
        ("docs/install.md", NAMES),
        ("README.md", [path.name for path in [*LESSONS, *ROOT.glob("docs/*.md")]]),
    ],
)
def test_a_list_leaves_nothing_out(page, names):
    assert [name for name in names if not re.search(rf"[`/]{name}\b", PAGES[ROOT / page])] == []
