"""The course as a student gets it: installed in a clean environment, far from any checkout."""

import os
import shutil
import sys
from zipfile import ZipFile

import pytest

from tests.cli.processes import NOT_UTF8, run, serving
from tools.lessons import LESSONS, ROOT

pytestmark = pytest.mark.slow


def uv(*arguments):
    return run(*arguments, command=["uv"])


def install(source, folder):
    """Return a function that finds a program of the new environment."""
    uv("venv", "--python", sys.executable, folder)
    scripts = folder / ("Scripts" if os.name == "nt" else "bin")
    # From the root, so that the project's `exclude-newer` holds here too.
    uv("pip", "install", "--directory", ROOT, "--compile-bytecode", "--python", folder, source)
    return lambda name: shutil.which(name, path=scripts)


def from_wheel(tmp_path):
    uv("build", "--out-dir", tmp_path / "dist", ROOT)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    with ZipFile(wheel) as archive:
        tops = {name.partition("/")[0] for name in archive.namelist()}
        packed = set(archive.namelist())
    # Lesson 18 copies these into the student's service.
    for path in [
        *(ROOT / "helpers/service_files").rglob("*.*"),
        ROOT / "helpers/approvals/pyproject.toml",
    ]:
        assert "__pycache__" in path.parts or path.relative_to(ROOT).as_posix() in packed
    assert {top for top in tops if not top.endswith(".dist-info")} == {"helpers"}
    return wheel


def from_git(tmp_path):
    return f"git+{ROOT.as_uri()}"  # the last commit, without uncommitted changes


@pytest.mark.parametrize(
    ("source", "locale", "numbers"),
    [(from_wheel, NOT_UTF8, range(18)), (from_git, {}, [0, 8, 12])],  # 18 to 20 need extras
)
def test_an_installed_course_opens_its_lessons_and_they_run(source, locale, numbers, tmp_path):
    program = install(source(tmp_path), tmp_path / "environment")
    course, python = [program("hitl-course")], [program("python")]
    folder = tmp_path / "내 수업 폴더"
    assert "site-packages" in run("-c", "import helpers; print(helpers.__file__)", command=python)

    with serving(folder, tmp_path / "first", command=course, env=locale) as server:
        assert server.request("GET", f"lab/tree/{LESSONS[0].name}").is_success
    copies = sorted(folder.glob("*.ipynb"))
    assert [copy.name for copy in copies] == [lesson.name for lesson in LESSONS]
    assert "Ready for class" in run("doctor", "--dir", folder, command=course, env=locale)

    # The lessons' own asserts do the checking.
    lax = ["-m", "pytest", "--nbval-lax", "--nbval-current-env", "-q", "-p", "no:cacheprovider"]
    assert " passed" in run(
        *lax, *(copies[n].name for n in numbers), command=python, cwd=folder, env=locale
    )

    copies[0].write_bytes(b"my work")
    copies[1].unlink()
    with serving(folder, tmp_path / "second", command=course, env=locale) as server:
        assert "hitl-course update" in server.output()
    assert copies[0].read_bytes() == b"my work"
    assert copies[1].is_file()

    run("handouts", command=course, env=locale)
    assert len(list((tmp_path / "handouts").glob("*.html"))) == len(LESSONS) + 1

    korean = tmp_path / "한국어 수업"
    run("copy", "--lang", "ko", "--dir", korean, command=course, env=locale)
    assert len(list(korean.glob("*.ipynb"))) == len(LESSONS)
    hint = "import helpers; print(ascii(helpers.hint('00-plan-drinks')))"
    assert ascii("힌트").strip("'") in run("-c", hint, command=python, cwd=korean, env=locale)
