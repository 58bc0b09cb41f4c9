"""Reading a JSON Schema, and validating against it, with no network and no slow pattern."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import Any

from pydantic_core import SchemaError, SchemaValidator, core_schema
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

Schema = dict[str, Any]
Format = tuple[Callable[[str], Any], str]  # a test, which may raise ValueError, and an example


def referenced(root: Schema, reference: str) -> Schema:
    """Return the part of `root` that `reference` names, or the schema that allows anything."""
    try:
        # An empty registry fetches nothing from the network.
        resolver = Registry().resolver_with_root(DRAFT202012.create_resource(root))
        target = resolver.lookup(reference).contents
    except (Unresolvable, AttributeError, TypeError, ValueError):  # the last three: a broken schema
        return {}
    return target if isinstance(target, dict) else {}


def validator(schema: Schema, formats: Mapping[str, Format] | None = None) -> Any:
    """Return a `jsonschema` validator. It checks only the formats that are given here."""
    from jsonschema import FormatChecker  # slow to import, and most programs have no use for it

    checker = FormatChecker(formats=())
    for name, known in (formats or {}).items():
        checker.checks(name, raises=ValueError)(partial(_has_format, name, known))
    return _validator_class()(schema, registry=Registry(), format_checker=checker)


@lru_cache(maxsize=64)
def pattern_test(pattern: str) -> Callable[[str], bool] | None:
    """Return a test for `pattern`, or None if it is broken or needs backtracking.

    Python's `re` can take hours over a short text. Pydantic's engine takes linear time.
    """
    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern)).isinstance_python
    except (SchemaError, UnicodeError):
        return None


@cache
def _validator_class() -> Any:
    from jsonschema import Draft202012Validator, ValidationError, validators

    def pattern(_: Any, wanted: str, value: Any, schema: Schema) -> Iterator[ValidationError]:
        if isinstance(value, str) and (fits := pattern_test(wanted)) and not fits(value):
            yield ValidationError(f"{value!r} does not match {wanted!r}")

    return validators.extend(Draft202012Validator, {"pattern": pattern})


def _has_format(name: str, known: Format, value: Any) -> bool:
    test, example = known
    with suppress(ValueError):
        if not isinstance(value, str) or test(value):
            return True
    raise ValueError(f"Input should have the format {name}, such as {example}")
