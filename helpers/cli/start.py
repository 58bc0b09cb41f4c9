"""`hitl-course`: copy the lessons and open them in JupyterLab."""

from pathlib import Path

from jupyter_server.serverapp import aliases
from jupyterlab.labapp import LabApp

from helpers.cli.lessons import copy_lessons, course_lessons, describe, trust


def start(folder: Path, options: list[str]) -> None:
    """Run JupyterLab on `folder` until it is stopped. `options` are JupyterLab's own."""
    folder = folder.absolute()
    copies = copy_lessons(folder)
    trust(course_lessons())
    print(describe(folder, copies))
    print("Starting JupyterLab. Keep this window open; Ctrl-C here stops it.", flush=True)
    LabApp.launch_instance(lab_arguments(folder, options))


def lab_arguments(folder: Path, options: list[str]) -> list[str]:
    """The course's settings, then the user's options, which replace any that they name.

    They go on the command line because that outranks a personal Jupyter configuration.
    """
    settings = {
        "Application.log_level": "WARN",
        "ServerApp.root_dir": folder,
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.port": 0,
        "ServerApp.allow_root": True,  # the only user of many containers
        "ServerApp.answer_yes": True,  # one Ctrl-C is enough
        "ServerApp.kernel_spec_manager_class": "helpers.cli.server.OwnKernel",
        "ServerApp.contents_manager_class": "helpers.cli.server.LessonFiles",
        "ContentsManager.allow_hidden": True,  # so that a student can make `.env`
        "LabApp.default_url": f"/lab/tree/{course_lessons()[0].name}",
        "LabApp.workspaces_dir": folder / ".hitl" / "workspaces",
        # Turns off the question about Jupyter's news, which would cover the slides' arrows.
        "LabApp.app_settings_dir": Path(__file__).with_name("lab_settings"),
        # These three would call the internet.
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
    }
    for option in options:
        name = option.lstrip("-").partition("=")[0]
        settings.pop(aliases.get(name, name), None)
    return [*(f"--{name}={value}" for name, value in settings.items()), *options]
