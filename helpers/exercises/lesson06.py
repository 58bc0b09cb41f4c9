"""Exercises of lesson 06: risk gates."""

from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from helpers.exercises.checking import Exercise, NotYet, expect

_HOSTING = "hosting@example.com"


def _small_bills(must_ask: Any) -> str:
    cases: list[tuple[str, dict[str, Any], bool]] = [
        ("read_file", {"path": "today.log"}, False),
        ("pay", {"to": _HOSTING, "amount": 5}, False),
        ("pay", {"to": _HOSTING, "amount": 20}, False),
        ("pay", {"to": _HOSTING, "amount": 21}, True),
        ("pay", {"to": "team@example.com", "amount": 5}, True),
        ("send_email", {"to": _HOSTING, "body": "안녕하세요"}, True),
        ("delete_file", {"path": "old.log"}, True),
        ("restart_server", {}, True),
        ("read_and_erase", {"path": "today.log"}, True),
        ("subscribe", {"to": _HOSTING, "amount": 5}, True),
    ]
    for name, args, waits in cases:
        action = f"{name}({', '.join(map(repr, args.values()))})"
        asked = must_ask({"name": name, "args": args})
        expect(asked or not waits, f"{action} ran unasked, but it must wait.")
        expect(waits or not asked, f"{action} waited, but it should run unasked.")
    return "Reads and small hosting bills ran. Everything else waited, new tools too."


def _audit_a_log(unapproved: Any) -> str:
    big, small = f"pay('{_HOSTING}', 900)", f"pay('{_HOSTING}', 90)"
    # What happened, the log, and the places of the lines that had no approval.
    cases: list[tuple[str, list[tuple[str, str]], list[int]]] = [
        ("an approved payment", [("waiting", big), ("approved", big), ("executed", big)], []),
        ("a payment that nobody approved", [("waiting", big), ("executed", big)], [1]),
        ("a payment that was rejected, yet made", [("rejected", big), ("executed", big)], [1]),
        ("an approval that came after the payment", [("executed", big), ("approved", big)], [0]),
        ("an approval of a different amount", [("approved", small), ("executed", big)], [1]),
        ("one approval and two payments", [("approved", big), *[("executed", big)] * 2], [2]),
        ("two approvals and two payments", [("approved", big)] * 2 + [("executed", big)] * 2, []),
    ]
    for story, lines, places in cases:
        log = [
            {"status": status, "by": "agent" if status == "executed" else "reviewer", "action": act}
            for status, act in lines
        ]
        found = unapproved(deepcopy(log))
        expect(isinstance(found, list), f"Return a list of lines, not {found!r}.")
        expect(
            len(found) == len(places),
            f"In a log with {story}, you reported {len(found)} line(s), expected {len(places)}.",
        )
        expect(found == [log[n] for n in places], "Return the whole 'executed' lines themselves.")
    read = "read_file('today.log')"
    by_rule = [
        {"status": "approved", "by": "rule", "action": read},
        {"status": "executed", "by": "agent", "action": read},
    ]
    expect(not unapproved(by_rule), "You reported a read that a rule approved. That counts too.")
    return "Missing, late, mismatched and reused approvals were all found."


def _stay_in_the_folder(confine: Any) -> str:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve() / "workspace"
        secret = folder.with_name("workspace-old") / "salaries.txt"
        for file in (folder / "logs" / "점검.log", folder / "draft..txt", secret):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
        ways_out = {
            "../salaries.txt": "'../salaries.txt'",
            "../workspace-old/salaries.txt": "'../workspace-old/salaries.txt'",
            "logs/../../salaries.txt": "'logs/../../salaries.txt'",
            str(secret): "A full path to another folder",
        }
        try:
            (folder / "notes.log").symlink_to(secret)
        except OSError:
            unchecked = " Symbolic links were not checked: this account may not create them."
        else:
            ways_out["notes.log"], unchecked = "A symbolic link to another folder's file", ""

        for path, name in ways_out.items():
            try:
                confine(folder, path)
            except PermissionError:
                continue
            raise NotYet(f"{name} was let through, and it leads out of the folder 'workspace'.")
        for path in ("logs/점검.log", "draft..txt"):
            try:
                target = confine(folder, path)
            except PermissionError:
                raise NotYet(f"{path!r} was refused, but it is inside the folder.") from None
            expect(target == folder / path, f"For {path!r}, return the file's place as a Path.")
    return f"Files inside were found, and every way out was refused.{unchecked}"


EXERCISES = {
    "06-small-bills": Exercise(
        _small_bills,
        hints=(
            "Name the two cases that are safe, and end with `return True` for all the rest.",
            'Look at action["args"] only when the name is "pay". Other tools have other arguments.',
        ),
        solution="""
            def must_ask(action):
                name, args = action["name"], action["args"]
                if name == "read_file":
                    return False
                if name == "pay" and args["to"] == "hosting@example.com" and args["amount"] <= 20:
                    return False
                return True
        """,
    ),
    "06-audit-a-log": Exercise(
        _audit_a_log,
        hints=(
            "Go through the log in order, and keep a list of the approvals not yet used.",
            "An executed line takes its action out of that list. If it is not there, report it.",
        ),
        solution="""
            def unapproved(log):
                unused, found = [], []
                for line in log:
                    if line["status"] == "approved":
                        unused.append(line["action"])
                    elif line["status"] == "executed":
                        if line["action"] in unused:
                            unused.remove(line["action"])
                        else:
                            found.append(line)
                return found
        """,
    ),
    "06-stay-in-the-folder": Exercise(
        _stay_in_the_folder,
        hints=(
            'The text "workspace-old" starts with the text "workspace".',
            "Compare paths, not text. A Path has a method is_relative_to.",
        ),
        solution="""
            def confine(folder, path):
                target = (folder / path).resolve()
                if not target.is_relative_to(folder):
                    raise PermissionError(path)
                return target
        """,
    ),
}
