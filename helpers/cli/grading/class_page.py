"""One page on the whole class. It names no student, so that it can be shown in class."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from markupsafe import Markup

from helpers import language
from helpers.checking.predictions import Prediction
from helpers.checking.record import Record
from helpers.cli.grading.marks import Mark, Row
from helpers.language import tr, trn
from helpers.views.html import AMBER, RULE, TINT, visible

_STYLE = Markup(f"""
:root {{ color-scheme: light dark; }}
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem;
  word-break: keep-all; overflow-wrap: break-word; }}
h2 {{ margin: 2rem 0 0; }}
.wide {{ overflow-x: auto; }}
table {{ border-collapse: collapse; width: 100%; }}
th, td {{ padding: .45em .6em; border-bottom: {RULE}; text-align: left; vertical-align: top; }}
thead th, code, .share {{ white-space: nowrap; }}
tbody th {{ font-weight: normal; min-width: 14em; }}
.count {{ text-align: right; font-variant-numeric: tabular-nums; }}
.bar {{ display: inline-block; width: 7em; height: .8em; margin-right: .6em; background: {TINT}; }}
.bar span {{ display: block; height: 100%; background: {AMBER}; }}
.bar, .bar span {{ print-color-adjust: exact; }}
small {{ display: block; opacity: .75; overflow-wrap: anywhere; }}
""")
_PAGE = Markup("""<!DOCTYPE html>
<html lang="{language}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>{style}</style></head>
<body><h1>{title}</h1><p>{summary}</p>
{sections}
</body></html>
""")


def page(rows: list[Row], predictions: Mapping[str, Prediction], records: list[Record]) -> bytes:
    """`records` has one for each student."""
    return _PAGE.format(
        language=language.current(),
        title=tr("What the class missed"),
        style=_STYLE,
        summary=summary(rows),
        sections=_exercises(rows) + _predictions(predictions, records),
    ).encode()


def summary(rows: list[Row]) -> str:
    return tr(
        "Students: {students}. Exercises: {exercises}. Passed: {passed} of {all}.",
        students=len({row.student for row in rows}),
        exercises=len({row.exercise for row in rows}),
        passed=sum(row.mark.passed for row in rows),
        all=len(rows),
    )


def _exercises(rows: list[Row]) -> Markup:
    marks: defaultdict[str, list[Mark]] = defaultdict(list)
    for row in rows:
        marks[row.exercise].append(row.mark)
    lines = []
    for name, given in marks.items():
        missed = [mark.message for mark in given if mark.result == "missed"]
        passed = sum(mark.passed for mark in given)
        # What only one student was told may be their own words.
        common = [
            tr("{count} students: {message}", count=count, message=visible(message))
            for message, count in Counter(missed).most_common(2)
            if count > 1
        ]
        line = Markup('<th scope="row"><code>{}</code>{}</th>{}{}{}').format(
            name,
            Markup().join(Markup("<small>{}</small>").format(text) for text in common),
            _share(len(missed), len(missed) + passed),
            *(
                Markup('<td class="count">{}</td>').format(count)
                for count in (passed, len(given) - passed - len(missed))
            ),
        )
        lines.append((len(missed), line))
    return _section(
        tr("Exercises"),
        tr(
            "Each answer was run and checked again. One that is missing, unreadable or in doubt "
            "counts as not checked."
        ),
        Markup('<th>{}</th><th>{}</th><th class="count">{}</th><th class="count">{}</th>').format(
            tr("Exercise"), tr("Missed"), tr("Passed"), tr("Not checked")
        ),
        lines,
    )


def _predictions(predictions: Mapping[str, Prediction], records: list[Record]) -> Markup:
    lines = []
    for name, prediction in predictions.items():
        guesses = [g.value for one in records if (g := one.guesses.get(name)) and not g.late]
        if not guesses:
            continue
        wrong = [prediction.in_words(one)[:200] for one in guesses if not prediction.is_right(one)]
        line = Markup('<th scope="row">{}<small>{}</small></th>{}<td>{}</td><td>{}</td>').format(
            tr(prediction.question),
            name,
            _share(len(wrong), len(guesses)),
            _commonest(wrong),
            prediction.in_words(prediction.answer),
        )
        lines.append((len(wrong), line))
    about = tr(
        "First guesses, made before the answer was shown, as each student's .hitl folder has "
        "them. They earn no marks."
    )
    if not lines:
        about = tr("No guesses were handed in. They are in each lesson folder's .hitl folder.")
    heads = (tr("Prediction"), tr("Missed"), tr("Commonest wrong guess"), tr("Right answer"))
    head = Markup().join(Markup("<th>{}</th>").format(text) for text in heads)
    return _section(tr("Predictions"), about, head, lines)


def _commonest(guesses: list[str]) -> Markup:
    return Markup().join(
        Markup("{}<small>{}</small>").format(
            visible(said), trn("{count} student", "{count} students", count)
        )
        for said, count in Counter(guesses).most_common(1)
    )


def _share(part: int, whole: int) -> Markup:
    return Markup(
        '<td class="share"><span class="bar"><span style="width:{:.0%}"></span></span>{} / {}</td>'
    ).format(part / (whole or 1), part, whole)


def _section(title: str, about: str, head: Markup, lines: list[tuple[int, Markup]]) -> Markup:
    """`lines` are table rows, each with how many missed it. The most missed comes first."""
    ranked = sorted(lines, key=lambda line: -line[0])
    table = Markup('<div class="wide"><table><thead><tr>{}</tr></thead><tbody>{}</table></div>')
    body = Markup().join(Markup("\n<tr>{}</tr>").format(line) for _, line in ranked)
    return Markup("<h2>{}</h2><p>{}</p>{}").format(title, about, body and table.format(head, body))
