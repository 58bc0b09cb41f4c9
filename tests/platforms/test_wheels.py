"""What a plain `uv run` or `pip install` picks on each system must need no compiler.

Neither prefers a wheel: each takes the newest version allowed, and builds it if it has none. So
these tests resolve as they do, without `--only-binary`, and then look for the wheels.
"""

import shutil
import tomllib

import pytest
from packaging import tags
from packaging.pylock import PackageSdist, Pylock

from tests.cli.processes import run
from tests.platforms.pythons import NEWEST, OLDEST
from tools.lessons import ROOT

pytestmark = pytest.mark.slow


def linux(machine):
    versions = [*(f"_2_{minor}" for minor in range(28, 4, -1)), "2014", "2010", "1"]
    return [f"manylinux{version}_{machine}" for version in versions]


# uv's name: sys_platform, platform_system, platform_machine, and the wheels that it takes.
SYSTEMS = {
    "x86_64-pc-windows-msvc": ("win32", "Windows", "AMD64", ["win_amd64"]),
    "aarch64-apple-darwin": ("darwin", "Darwin", "arm64", [*tags.mac_platforms((14, 0), "arm64")]),
    "x86_64-apple-darwin": ("darwin", "Darwin", "x86_64", [*tags.mac_platforms((13, 0), "x86_64")]),
    "x86_64-manylinux_2_28": ("linux", "Linux", "x86_64", linux("x86_64")),
    "aarch64-manylinux_2_28": ("linux", "Linux", "aarch64", linux("aarch64")),
}
PYTHONS = [f"3.{minor}" for minor in range(int(OLDEST[2:]), int(NEWEST[2:]) + 1)]
LINUX = [system for system in SYSTEMS if "linux" in system]
# Where each extra lacks a wheel for the newest Python. An Intel Mac is not offered `server`.
EXTRAS = {
    "chat": [],
    "mcp": [],
    "postgres": LINUX,
    "present": [],
    "redis": [],
    "server": [*LINUX, "x86_64-pc-windows-msvc", "aarch64-apple-darwin"],
    "service": [],
}


def to_compile(lock, system, python):
    """The packages in a pylock.toml that this system would have to build."""
    platform, name, machine, wheels = SYSTEMS[system]
    version, abi = (3, int(python[2:])), f"cp{python.replace('.', '')}"
    chosen = list(
        lock.select(
            environment={
                "os_name": "nt" if platform == "win32" else "posix",
                "sys_platform": platform,
                "platform_system": name,
                "platform_machine": machine,
                "python_version": python,
                "python_full_version": f"{python}.7",
            },
            tags=[
                *tags.cpython_tags(version, [abi], wheels),
                *tags.compatible_tags(version, abi, wheels),
            ],
        )
    )
    assert "langgraph" in [package.name for package, _ in chosen]
    return {package.name for package, file in chosen if isinstance(file, PackageSdist)}


def resolved(*arguments):
    text = run(*arguments, "--quiet", "--format", "pylock.toml", command=["uv"])
    return Pylock.from_dict(tomllib.loads(text))


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """The project with no uv.lock, as a student clones it."""
    folder = tmp_path_factory.mktemp("checkout")
    shutil.copy(ROOT / "pyproject.toml", folder)
    return folder


def gaps(lock):
    found = {(s, python): to_compile(lock, s, python) for s in SYSTEMS for python in PYTHONS}
    return {where: packages for where, packages in found.items() if packages}


def test_uv_run_needs_no_compiler(checkout):
    assert gaps(resolved("export", "--directory", checkout, "--no-emit-project")) == {}


@pytest.mark.parametrize("python", [OLDEST, NEWEST])
@pytest.mark.parametrize("system", SYSTEMS)
def test_pip_install_needs_no_compiler(checkout, system, python):
    target = ["--python-platform", system, "--python-version", python]
    lock = resolved("pip", "compile", "--directory", checkout, "pyproject.toml", *target)
    assert to_compile(lock, system, python) == set()


@pytest.mark.parametrize("extra", EXTRAS)
def test_an_extra_needs_a_compiler_only_where_the_manual_says(checkout, extra):
    lock = resolved("export", "--directory", checkout, "--no-emit-project", "--extra", extra)
    assert set(gaps(lock)) == {(system, NEWEST) for system in EXTRAS[extra]}


def test_the_intel_macs_older_versions_hold_back_no_other_system(checkout):
    lock = resolved("export", "--directory", checkout, "--no-emit-project")
    for name in ("argon2-cffi-bindings", "cryptography", "nbconvert"):
        assert len({package.version for package in lock.packages if package.name == name}) == 2
