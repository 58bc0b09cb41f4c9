"""The `hitl-course` command. Each subcommand imports its own libraries, so that `-h` is quick."""

import argparse
import io
import sys
from importlib.metadata import version
from pathlib import Path

from helpers.cli.lessons import CommandError, copy_lessons, course_lessons, describe, trust

LESSON_FOLDER = "my-lessons"
COMMANDS = ("copy", "doctor", "handouts")
USAGE = """\
hitl-course [--dir DIR] [JupyterLab options]
       hitl-course copy [--dir DIR] [--with-outputs]
       hitl-course doctor [--dir DIR]
       hitl-course handouts [--dir DIR] [--out OUT]"""
SUMMARY = """\
With no command, copy the lessons to DIR and open them in JupyterLab. The
copies have no outputs, and a file that is already there is never replaced.
Other options, such as --no-browser and --port=8888, go to JupyterLab.

commands:
  copy        copy the lessons, and start nothing
  doctor      check this computer before class
  handouts    export the lessons as HTML that needs no network"""


def _folder(text: str) -> Path:
    if not text.strip():
        raise argparse.ArgumentTypeError("the folder's name is empty")
    return Path(text).expanduser()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hitl-course",
        usage=USAGE,
        description=SUMMARY,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=version("hitl-course"))
    parser.add_argument(
        "--dir",
        type=_folder,
        help=f"your lesson folder (default: {LESSON_FOLDER}; for handouts, the course's own)",
    )
    parser.add_argument("--out", type=_folder, help="where handouts go (default: handouts)")
    parser.add_argument(
        "--with-outputs", action="store_true", help="copy the stored outputs too, answers and all"
    )
    return parser


def _run(argv: list[str] | None) -> int:
    parser = _parser()
    args, rest = parser.parse_known_args(argv)
    command = rest.pop(0) if rest and not rest[0].startswith("-") else None
    if command not in (None, *COMMANDS):
        parser.error(
            f"{command!r} is not a command. The commands are: {', '.join(COMMANDS)}. "
            "Name a folder with --dir, in quotes if it has spaces."
        )
    if command and rest:
        parser.error(f"{command} does not take {' '.join(rest)}")
    if args.out and command != "handouts":
        parser.error("only handouts takes --out")
    if args.with_outputs and command != "copy":
        parser.error("only copy takes --with-outputs")

    if command == "handouts":
        from helpers.cli.handouts import export

        export(args.dir, args.out or Path("handouts"))
        return 0

    # A student who has moved into their folder means that folder, not a new one inside it.
    folder = args.dir or Path("." if Path.cwd().name == LESSON_FOLDER else LESSON_FOLDER)
    if command == "doctor":
        from helpers.cli.doctor import examine

        return 0 if examine(folder) else 1

    if command == "copy":
        copies = copy_lessons(folder, args.with_outputs)
        if args.with_outputs:
            trust(course_lessons())
        print(describe(folder.absolute(), copies))
        return 0

    from helpers.cli.start import start

    start(folder, rest)
    return 0


def main(argv: list[str] | None = None) -> int:
    """Run the command and return its exit status."""
    # A path may have letters that the console's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="replace")
    try:
        return _run(argv)
    except CommandError as error:
        print(f"hitl-course: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("hitl-course: stopped.", file=sys.stderr)
        return 130
