"""`hitl-course doctor`: the check before class, with a report that is safe to paste in a chat."""

import os
import platform
import re
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement
from wcwidth import wcswidth

from helpers.cli.errors import CommandError
from helpers.cli.files import writing_to
from helpers.cli.folders import course_lessons
from helpers.cli.origin import outdated_copies, update_notice
from helpers.experiments import electives
from helpers.language import tr, translatable
from helpers.settings import NAMES, env_file, setting

REINSTALL = translatable("Install the course again, in a new environment.")
LOOPBACK = translatable(
    "Let Python use connections to 127.0.0.1 in your firewall or virus scanner."
)
_WIDGETS = "@jupyter-widgets/jupyterlab-manager"
# The functions of `probes`, each with its name in the report and what to do if it fails.
_PROBES = {
    "pause": (translatable("Pause and resume"), REINSTALL),
    "picture": (translatable("Pictures"), REINSTALL),
    "mailbox": (translatable("Mailbox"), LOOPBACK),
    "model": (
        translatable("Model"),
        translatable("Fix that setting. With HITL_MODEL removed, the scripted model is used."),
    ),
    "database": (
        translatable("Database"),
        translatable(
            "Fix what the message names. With HITL_DATABASE_URL removed, the lessons use SQLite, "
            "in .hitl in the lesson folder."
        ),
    ),
}


class Report:
    """Prints each check as it ends."""

    def __init__(self, folder: Path) -> None:
        self.failures = 0
        self._folder = folder

    def check(self, name: str, attempt: Callable[[], str], advice: str = "") -> bool:
        try:
            self.say("PASS", name, attempt())
        except Exception as error:
            self.failures += 1
            kind = "" if isinstance(error, CommandError) else f"{type(error).__name__}: "
            self.say("FAIL", name, f"{kind}{error}\n{advice}")
            return False
        return True

    def say(self, verdict: str, name: str, text: str) -> None:
        lines = redact(text.strip(), self._folder).splitlines()
        padding = " " * (17 - wcswidth(name))  # a Hangul letter fills two columns
        print(f"{verdict:<8} {name}{padding}", f"\n{'':27}".join(lines), flush=True)


def examine(folder: Path) -> bool:
    """Check this computer and the lesson folder, print the report, and say whether all is well."""
    as_typed, folder = folder, folder.absolute()
    report = Report(folder)
    system = f"{platform.system()} {platform.machine()}"
    print(f"hitl-course {version('hitl-course')}, Python {platform.python_version()}, {system}")
    print(tr("Checking the lesson folder {folder}", folder=_without(str(folder), Path.home(), "~")))
    report.check(tr("Packages"), packages, tr(REINSTALL))
    report.check(tr("Widgets"), widgets, tr(REINSTALL))
    usable = report.check(tr("Lesson folder"), partial(lesson_folder, folder))
    if usable and (outdated := outdated_copies(folder)):  # they still open, so this is no failure
        report.say("OUTDATED", tr("Lessons"), "\n".join(update_notice(as_typed, outdated)))
    report.check(tr("Settings"), partial(settings, folder))
    with ExitStack() as stack:
        if not (usable and folder.exists()):
            folder = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        kernels = []

        def start() -> str:
            from helpers.cli.doctor.kernel import ProbeKernel

            kernels.append(stack.enter_context(closing(ProbeKernel(folder))))
            return kernels[0].start()

        otherwise = tr("If it still fails: Install the course again, in a new environment.")
        started = report.check(tr("Kernel"), start, f"{tr(LOOPBACK)} {otherwise}")
        for probe, (name, advice) in _PROBES.items():
            if started:
                report.check(tr(name), partial(kernels[0].probe, probe), tr(advice))
            else:
                report.say("NOT RUN", tr(name), tr("it needs the kernel"))
    for extra, elective in electives.ELECTIVES.items():  # a class can do without: none fails
        lacks = "\n".join(electives.missing(extra))
        verdict = "OPTIONAL" if lacks else "READY"
        name = tr("Lesson {number}", number=elective.lesson)
        report.say(verdict, name, lacks or tr("its packages and server are here"))
    if report.failures:
        print(tr("Not ready. Failed checks: {count}.", count=report.failures))
    else:
        print(tr("Ready for class."))
    return not report.failures


def packages() -> str:
    problems = []
    for wanted in map(Requirement, requires("hitl-course") or ()):
        if wanted.marker is None:  # the others belong to extras
            try:
                if not wanted.specifier.contains(found := version(wanted.name), prereleases=True):
                    problems.append(
                        tr(
                            "{package} is {found}, but the course needs {wanted}.",
                            package=wanted.name,
                            found=found,
                            wanted=wanted,
                        )
                    )
            except PackageNotFoundError:
                problems.append(tr("{package} is missing.", package=wanted.name))
    if problems:
        raise CommandError("\n".join(problems))
    return ", ".join(f"{name} {version(name)}" for name in ("langgraph", "langchain", "jupyterlab"))


def widgets() -> str:
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_page_config

    config = get_page_config(jupyter_path("labextensions"))
    if _WIDGETS not in [extension["name"] for extension in config["federated_extensions"]]:
        raise CommandError(tr("JupyterLab lacks the extension that draws buttons."))
    if _WIDGETS in config.get("disabledExtensions", ()):
        raise CommandError(
            tr(
                "The extension that draws buttons is switched off. Run this:\n"
                "{command}\nIf that does not help:",
                command="jupyter labextension enable " + _WIDGETS,
            )
        )
    return tr("ipywidgets {version}, with its JupyterLab extension", version=version("ipywidgets"))


def _lessons_in(folder: Path) -> int:
    with suppress(CommandError, OSError):  # the check of the folder reports these
        return sum((folder / lesson.name).is_file() for lesson in course_lessons())
    return 0


def lesson_folder(folder: Path) -> str:
    lessons = course_lessons()
    if not folder.exists():
        return tr(
            "not made yet; hitl-course will make it and copy {count} lessons", count=len(lessons)
        )
    with writing_to(folder, "--dir"):
        present = _lessons_in(folder)
    return tr("writable, with {present} of {count} lessons", present=present, count=len(lessons))


def settings(folder: Path) -> str:
    """Say which settings are in force, and find those that were meant to be but are not."""
    try:
        in_file = env_file(folder)
        in_force = [name for name in NAMES if setting(name, folder)]
    except ValueError as error:
        raise CommandError(str(error)) from None
    if not (folder / ".env").is_file() and not _lessons_in(folder.parent):
        with suppress(ValueError):  # it may belong to another program
            if any(name.startswith("HITL_") for name in env_file(folder.parent)):
                raise CommandError(
                    tr(".env is beside the lesson folder. Move it into that folder.")
                )
    sources = []
    for name in NAMES:
        if name in os.environ and name in in_file:
            sources.append(tr("{name} from the environment, which wins over .env", name=name))
        elif name in in_force and name in in_file:
            sources.append(tr("{name} from .env", name=name))
        elif name in in_force:
            sources.append(tr("{name} from the environment", name=name))
    return "\n".join(sources) or tr("none is set, and none is needed")


def redact(text: str, folder: Path) -> str:
    """Remove keys, passwords, and the folders whose names may hold the user's own."""
    for name in ("OPENAI_API_KEY", "HITL_DATABASE_URL"):
        with suppress(ValueError):  # an unreadable .env gave no secret to anyone
            # A server that needs no key is given any word, and that word is no secret.
            if len(secret := setting(name, folder) or "") >= 8:
                text = text.replace(secret, "***")
    text = re.sub(r"(?<=://)\S*@|\bsk-[\w-]{8,}|(?<=password=)[^\s&]+", "***", text)
    return _without(_without(text, folder, "<lesson folder>"), Path.home(), "~")


def _without(text: str, folder: Path, name: str) -> str:
    if folder != folder.parent:
        for spelling in (repr(str(folder))[1:-1], str(folder)):
            text = text.replace(spelling, name)
    return text
