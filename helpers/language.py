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

from helpers.approvals.messages import tr as tr
from helpers.approvals.messages import translatable as translatable
from helpers.approvals.messages import trn as trn
from helpers.approvals.messages import use_catalogue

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
    from babel.messages import mofile, pofile

    source, compiled = BytesIO((CATALOGUES / f"{language}.po").read_bytes()), BytesIO()
    mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)


def _current_catalogue() -> NullTranslations:
    return _catalogue(current())


use_catalogue(_current_catalogue)
