"""The language in which the helpers speak, and its gettext catalogue.

`HITL_LANG` chooses it. Without that, the lesson folder's `.hitl-lang` file does, or it is English.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

ENGLISH = "en"
LANGUAGES = (ENGLISH, "ko")
MARKER = ".hitl-lang"
CATALOGUES = Path(__file__).with_name("locale")


def named(text: str) -> str:
    """A language's code, from that code or a locale's name: "ko", " KO ", "ko_KR.UTF-8"."""
    code = text.strip().lower().replace("-", "_").partition("_")[0]
    if code not in LANGUAGES:
        # In both languages, since the reader's is what we do not know.
        raise ValueError(
            f"The course has no language {text.strip()[:40]!r}. Write en for English, or ko for "
            "Korean. 한국어는 ko, 영어는 en이라고 적어 주세요."
        )
    return code


def remembered(folder: Path) -> str | None:
    """The language that `folder` was made for. English folders have no mark."""
    try:
        text = (folder / MARKER).read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return None
    return _from(text, str(folder / MARKER))


def asked_for() -> str | None:
    """The language that `HITL_LANG` names."""
    return _from(os.environ.get("HITL_LANG", ""), "HITL_LANG")


def current() -> str:
    return asked_for() or remembered(Path()) or ENGLISH


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Use `language` in this process, and in those that it starts."""
    before = os.environ.get("HITL_LANG")
    os.environ["HITL_LANG"] = language
    try:
        yield
    finally:
        if before is None:
            del os.environ["HITL_LANG"]
        else:
            os.environ["HITL_LANG"] = before


def tr(message: str, /, **values: object) -> str:
    """`message` in the student's language. With `values`, it is a `str.format` template."""
    translated = message and _catalogue(current()).gettext(message)
    return translated.format(**values) if values else translated


def trn(one: str, many: str, count: int, /, **values: object) -> str:
    """Like `tr`, for a message whose wording depends on `{count}`."""
    return _catalogue(current()).ngettext(one, many, count).format(count=count, **values)


def translatable(message: str) -> str:
    """List a constant's text in the catalogue. Whoever shows it passes it to `tr`."""
    return message


def _from(text: str, source: str) -> str | None:
    try:
        return named(text) if text.strip() else None
    except ValueError as error:
        raise ValueError(f"{source}: {error}") from None


@cache
def _catalogue(language: str) -> NullTranslations:
    """Compiled in memory, so that there is no `.mo` file to build or to go stale."""
    if language == ENGLISH:
        return NullTranslations()
    from babel.messages import Catalog, mofile, pofile

    whole, compiled = Catalog(language, fuzzy=False), BytesIO()
    for path in sorted((CATALOGUES / language).rglob("*.po")):
        for message in pofile.read_po(BytesIO(path.read_bytes())):
            if message.id:
                whole[message.id] = message
    mofile.write_mo(compiled, whole)
    compiled.seek(0)
    return GNUTranslations(compiled)
