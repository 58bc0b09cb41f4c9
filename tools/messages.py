"""Bring the Korean catalogues up to date with the source: `python -m tools.messages [PATH ...]`.

It adds each new message with an empty translation, drops those that are gone, and says what is left
to translate. With paths, only the catalogues of the source files under them are written.
"""

import argparse
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message, pofile
from babel.messages.extract import extract_from_file

from helpers.checking.lesson_folders import read_hints
from helpers.language import CATALOGUES

SOURCE = CATALOGUES.parent
KOREAN = CATALOGUES / "ko"
KEYWORDS = {"tr": None, "translatable": None, "trn": (1, 2)}
HEADER = """\
msgid ""
msgstr ""
"Language: ko\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: nplurals=1; plural=0;\\n"

"""
MessageId = str | tuple[str, ...]


def catalogue_of(source: Path) -> Path:
    return KOREAN / source.relative_to(SOURCE).with_suffix(".po")


def sources(folder: Path) -> list[Path]:
    """Return the files under `folder` that can hold messages."""
    return sorted([*folder.rglob("*.py"), *folder.rglob("hints.toml")])


def extracted(source: Path) -> list[MessageId]:
    """Return each message of one file, once. Every hint is a message."""
    if source.suffix == ".toml":
        found = [hint for hints in read_hints(source).values() for hint in hints]
    else:
        found = [message for _, message, _, _ in extract_from_file("python", source, KEYWORDS)]
    return list(dict.fromkeys(found))


def in_source() -> dict[Path, list[MessageId]]:
    """Return the messages that each catalogue must have."""
    found = {catalogue_of(source): extracted(source) for source in sources(SOURCE)}
    return {path: listed for path, listed in found.items() if listed}


def untranslated(folder: Path) -> list[tuple[Path, MessageId]]:
    """Return each message under `folder` that has no Korean, with its file."""
    known = translations()
    return [(path, one) for path in sources(folder) for one in extracted(path) if one not in known]


def read(path: Path) -> list[Message]:
    catalogue = pofile.read_po(BytesIO(path.read_bytes()), abort_invalid=True)
    return [message for message in catalogue if message.id]


def korean(message: Message) -> str:
    """The translation, or "" if there is none yet. Korean has no plural form."""
    text = message.string[0] if isinstance(message.string, tuple | list) else message.string
    return "" if message.fuzzy else text or ""


def translations() -> dict[MessageId, str]:
    messages = [message for path in sorted(KOREAN.rglob("*.po")) for message in read(path)]
    return {message.id: korean(message) for message in messages if korean(message)}


def write(path: Path, texts: dict[MessageId, str]) -> None:
    catalogue, content = Catalog("ko"), BytesIO()
    for english, text in texts.items():
        catalogue.add(english, (text,) if isinstance(english, tuple) else text).flags.clear()
    pofile.write_po(content, catalogue, width=100, omit_header=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(HEADER.encode() + content.getvalue().rstrip() + b"\n")


def update(under: list[Path]) -> None:
    known, wanted = translations(), in_source()
    chosen = {catalogue_of(file) for path in under for file in [path, *sources(path)]}
    for path in sorted({*wanted, *KOREAN.rglob("*.po")}):
        if under and path not in chosen:
            continue
        if path not in wanted:
            path.unlink()
            continue
        own = {m.id: korean(m) for m in read(path)} if path.exists() else {}
        texts = {english: own.get(english) or known.get(english, "") for english in wanted[path]}
        write(path, texts)
        if missing := list(texts.values()).count(""):
            print(f"{path.relative_to(SOURCE.parent)}: {missing} to translate")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    update([path.resolve() for path in parser.parse_args().paths])
