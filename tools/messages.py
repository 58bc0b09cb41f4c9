"""Bring the Korean catalogue up to date with the source: `python -m tools.messages`.

It adds each new message with an empty translation, drops those that are gone, and says how many are
left to translate.
"""

from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message, pofile
from babel.messages.extract import extract_from_file

from helpers.checking.lesson_folders import predictions, read_hints
from helpers.language import CATALOGUES

SOURCE = CATALOGUES.parent
KOREAN = CATALOGUES / "ko.po"
KEYWORDS = {"tr": None, "translatable": None, "trn": (1, 2)}
HEADER = """\
msgid ""
msgstr ""
"Language: ko\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: nplurals=1; plural=0;\\n"

"""
MessageId = str | tuple[str, ...]


def sources(folder: Path) -> list[Path]:
    """Return the files under `folder` that can hold messages."""
    return sorted([*folder.rglob("*.py"), *folder.rglob("hints.toml")])


def extracted(source: Path) -> list[MessageId]:
    """Return each message of one file, once. Every hint, question and label is a message."""
    if source.suffix == ".toml":
        found = [hint for hints in read_hints(source).values() for hint in hints]
    elif source.match("lesson*/predictions.py"):
        listed = predictions(source.parent.name.removeprefix("lesson")).values()
        found = [text for one in listed for text in (one.question, *(one.choices or {}).values())]
    else:
        found = [message for _, message, _, _ in extract_from_file("python", source, KEYWORDS)]
    return list(dict.fromkeys(found))


def in_source() -> dict[MessageId, list[str]]:
    """Return each message, with the files that have it."""
    found: dict[MessageId, list[str]] = {}
    for source in sources(SOURCE):
        for message in extracted(source):
            found.setdefault(message, []).append(source.relative_to(SOURCE).as_posix())
    return found


def untranslated(folder: Path) -> list[tuple[Path, MessageId]]:
    """Return each message under `folder` that has no Korean, with its file."""
    known = stored()
    found = [(path, one) for path in sources(folder) for one in extracted(path)]
    return [(path, one) for path, one in found if not known.get(one)]


def stored() -> dict[MessageId, str]:
    """Return each message of the catalogue with its translation, or "" if it has none yet."""
    catalogue = pofile.read_po(BytesIO(KOREAN.read_bytes()), abort_invalid=True)
    return {message.id: _korean(message) for message in catalogue if message.id}


def _korean(message: Message) -> str:
    text = message.string[0] if message.pluralizable else message.string  # Korean has one form
    return "" if message.fuzzy else text or ""


def write(path: Path, texts: dict[MessageId, str], files: dict[MessageId, list[str]]) -> None:
    """Write a catalogue. It names each message's files, but no lines, which would keep changing."""
    catalogue, content = Catalog("ko"), BytesIO()
    for english, text in texts.items():
        places = [(name, None) for name in files.get(english, [])]
        catalogue.add(
            english, (text,) if isinstance(english, tuple) else text, places
        ).flags.clear()
    pofile.write_po(content, catalogue, width=100, omit_header=True, include_lineno=False)
    path.write_bytes(HEADER.encode() + content.getvalue().rstrip() + b"\n")


def update() -> None:
    known, wanted = stored(), in_source()
    texts = {english: known.get(english, "") for english in wanted}
    write(KOREAN, texts, wanted)
    print(f"{KOREAN.relative_to(SOURCE.parent)}: {list(texts.values()).count('')} to translate")


if __name__ == "__main__":
    update()
