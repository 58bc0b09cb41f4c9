"""The folder that lesson 18 exports: writing it, starting it, and what the lesson quotes of it."""

import os
import re
import subprocess
import sys
from textwrap import indent

import httpx
import pytest

from helpers import LocalServer, export_service
from helpers.projects.service import SERVICE
from tests.service.desk import START, YES, Desk, Submitted, exported
from tools import lessons
from tools.exercise_cells import solution_of


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_exporting_again_changes_nothing_and_says_so(tmp_path):
    folder = tmp_path / "내 service"
    assert "Copied." in repr(export_service(folder))
    assert "with the course's files" in repr(export_service(folder))
    (folder / "refund_service" / "rules.py").write_text("# mine", encoding="utf-8")
    before = contents(tmp_path)
    said = repr(export_service(folder))
    assert "left as it is" in said and "course's: refund_service/rules.py. " in said
    assert contents(tmp_path) == before and list(tmp_path.iterdir()) == [folder]


@pytest.mark.parametrize("name", ["refund-service", "refund-service/app.py"])
def test_something_else_of_that_name_is_left_alone(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(FileExistsError, match="Nothing was changed"):
        export_service(tmp_path / "refund-service")
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_the_lessons_listings_are_in_the_files_that_they_name():
    text = "\n".join(cell.source for cell in lessons.read(lessons.numbered(18)).cells)
    listings = re.findall(r"(?ms)^```python\n# (\w+\.py)\n(.*?)^```", text)
    assert listings and len(listings) == text.count("```python")
    for name, code in listings:
        source = (SERVICE / "refund_service" / name).read_text(encoding="utf-8")
        assert any(indent(code, "    " * depth) in source for depth in range(4)), code


def test_the_readme_names_each_file():
    readme = (SERVICE / "README.md").read_text(encoding="utf-8")
    files = {path.name for path in (SERVICE / "refund_service").glob("*.py")} - {"__init__.py"}
    assert set(re.findall(r"`(\w+\.py)`", readme)) == files


def run(folder, *arguments):
    return subprocess.run(
        [sys.executable, "-m", *arguments], cwd=folder, capture_output=True, text=True, timeout=600
    )


@pytest.mark.elective
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "BANK_URL, TOKEN_KEYS_URL"),
        (["--dev", "--host", "127.0.0.2"], "only on 127.0.0.1"),
        (["--dev", "--workers", "2"], "with one worker"),
    ],
)
def test_it_does_not_start_with_no_settings_or_with_a_shared_dev_sign_in(tmp_path, options, cause):
    ended = run(exported(tmp_path), "refund_service", "--port", "0", *options)
    assert ended.returncode == 2 and cause in ended.stderr


@pytest.mark.elective
def test_dev_uses_neither_the_real_bank_nor_the_real_store_and_pays_an_order_once(tmp_path):
    folder = exported(tmp_path)
    real = {"BANK_URL": "not an address", "HITL_DATABASE_URL": "not an address"}
    minji, sora = ({"Authorization": f"Bearer {name}"} for name in ("minji", "sora"))
    server = LocalServer("dev", [*START, "--dev"], folder=folder, env=real)
    with server, httpx.Client(base_url=server.url, trust_env=False, timeout=120) as web:

        def submit(message):
            return web.post("/requests", json={"message": message}, headers=minji).json()

        for ending in "paid", "refused":
            refund = Submitted(submit("Refund order A-17, 40 dollars."))
            web.post(refund.answer, json=YES, headers=sora).raise_for_status()
            assert web.get(refund.path, headers=minji).json()["refunds"][0]["state"] == ending
        for unclear in [
            "A-17, 40.50 dollars",
            "A-17, 1,200 dollars",
            "환불해 주세요",
            "SHOP-A-17, 40 dollars",
            "A-1, 4 dollars. A-2, 12.50 dollars",
        ]:
            assert "stand-in model" in submit(unclear)["reply"]
        assert web.get("/me", headers=sora | {"Host": "desk.example"}).status_code == 400
        assert web.get("/me", headers={"Authorization": "Bearer root"}).status_code == 401
    assert not (folder / ".hitl").exists()


@pytest.mark.elective
def test_the_warm_ups_solution_works_in_the_service(tmp_path):
    desk = Desk(tmp_path)
    rules = desk.folder / "refund_service" / "rules.py"
    old = "def people_needed(question: Question) -> int:\n    return 1\n"
    source = rules.read_text(encoding="utf-8").replace(old, solution_of("18-two-managers"))
    rules.write_text(source, encoding="utf-8")
    with desk:
        refund = desk.submit(message="Refund order A-1, 900 dollars.")
        codes = [desk.send("sora", "POST", refund.answer, YES).status_code for _ in range(2)]
        assert desk.read(refund)["refunds"][0]["votes"] == {"sora": YES} and desk.payments() == {}
        codes.append(desk.send("dana", "POST", refund.answer, YES).status_code)
        assert (codes, desk.state(refund)) == ([202, 202, 200], "paid")


@pytest.mark.elective
@pytest.mark.slow
def test_its_types_check_against_its_own_copy_of_the_guard(tmp_path):
    options = ["--disallow-untyped-defs", "--warn-unused-ignores", "--follow-imports=silent"]
    checked = run(exported(tmp_path), "mypy", *options, "--cache-dir", os.devnull, "refund_service")
    assert checked.returncode == 0, checked.stdout
