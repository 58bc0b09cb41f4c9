"""Small mechanical changes to Python code, of the kinds that a student makes by mistake."""

import ast
import copy
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import shorten
from typing import Any

_OPERATORS = {
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Mult],
}
_OPPOSITES = {"any": "all", "all": "any", "min": "max", "max": "min"}
_BOUNDS = {"gt": "ge", "ge": "gt", "lt": "le", "le": "lt"}
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
# The lists that can lose any one item.
_LISTS = ("keywords", "elts", "decorator_list", "ifs")

Change = tuple[str, Any]  # its description, and what takes the node's place


@dataclass(frozen=True)
class Mutant:
    """The code with one change. `name` stays the same when other lines are edited."""

    name: str
    line: str
    code: str


def mutants(source: str) -> list[Mutant]:
    """Each distinct mutant of `source`, in the order of the code."""
    tree, lines = ast.parse(source), source.splitlines()
    seen, names, found = {ast.unparse(tree)}, Counter[str](), []
    for scope, node, holder, place in _places(tree, "cell"):
        for description, changed in _changes(node):
            holder[place] = changed
            code = ast.unparse(ast.fix_missing_locations(tree))
            holder[place] = node
            if code not in seen:
                seen.add(code)
                names[name := f"{scope}: {description}"] += 1
                name += f" ({names[name]})" * (names[name] > 1)
                found.append(Mutant(name, lines[getattr(node, "lineno", 1) - 1].strip(), code))
    return found


def _places(parent: ast.AST, scope: str) -> Iterator[tuple[str, ast.AST, Any, Any]]:
    """Each node with the function that it is in, and its place in the tree: `holder[place]`."""
    scope = parent.name if isinstance(parent, _DEFINITIONS) else scope
    for field, value in ast.iter_fields(parent):
        spots = [(vars(parent), field)]
        if isinstance(value, list):
            spots = [(value, index) for index in range(len(value))]
        for holder, place in spots:
            if isinstance(node := holder[place], ast.AST) and not _is_left_alone(node, parent):
                yield scope, node, holder, place
                yield from _places(node, scope)


def _is_left_alone(node: ast.AST, parent: ast.AST) -> bool:
    """Return True for code whose exact form no checker can require."""
    match node:
        case ast.Import() | ast.ImportFrom() | ast.arg() | ast.Expr(ast.Constant()):
            return True
        case ast.Constant(str(text)):  # the wording of a sentence
            in_message = isinstance(parent, ast.JoinedStr | ast.Assert)
            return in_message or len(text.split()) > 2
    return False


def _changes(node: ast.AST) -> Iterator[Change]:
    for changed in _replacements(node):
        yield f"{_brief(node)} -> {_brief(changed)}", changed
    yield from _branches(node)
    yield from _losses(node)


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(str(text)):
            yield ast.Constant(text + "X")
        case ast.Compare(ops=ops):
            for index, op in enumerate(ops):
                for other in _OPERATORS[type(op)]:
                    yield _with(node, ops=[*ops[:index], other(), *ops[index + 1 :]])
        case ast.BoolOp(op, values):
            yield _with(node, op=_OPERATORS[type(op)][0]())
            for index in range(len(values)):
                yield _with(node, values=_without(values, index))
        case ast.BinOp(left, op, right):
            yield from (_with(node, op=other()) for other in _OPERATORS.get(type(op), []))
            yield from (left, right)
        case ast.AugAssign(target, _, value):
            yield ast.Assign([target], value)
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Name(name) if name in _OPPOSITES:
            yield _with(node, id=_OPPOSITES[name])
        case ast.keyword(name) if name in _BOUNDS:
            yield _with(node, arg=_BOUNDS[name])
        case ast.Break():
            yield ast.Continue()
        case ast.Continue():
            yield ast.Break()


def _branches(node: ast.AST) -> Iterator[Change]:
    if isinstance(node, ast.If | ast.IfExp):
        test = _brief(node.test)
        yield f"always {test}", _with(node, test=ast.Constant(True))
        yield f"never {test}", _with(node, test=ast.Constant(False))
        yield f"swap the branches of {test}", _with(node, test=ast.UnaryOp(ast.Not(), node.test))
    elif isinstance(node, ast.For | ast.While):
        yield f"go round once in {_brief(node)}", _with(node, body=[*node.body, ast.Break()])
    elif isinstance(node, ast.With | ast.AsyncWith | ast.Try):
        yield f"unwrap {_brief(node)}", ast.If(ast.Constant(True), node.body, [])


def _losses(node: ast.AST) -> Iterator[Change]:
    for field in _LISTS:
        for index, item in enumerate(items := getattr(node, field, [])):
            yield f"drop {_brief(item)}", _with(node, **{field: _without(items, index)})
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr="add_edge"), [_, ast.Name("END")])):
            pass  # a node with no edge ends the run anyway
        case ast.Expr() | ast.Assign() | ast.AnnAssign() | ast.AugAssign():
            yield f"drop {_brief(node)}", ast.Pass()
        case ast.Return() | ast.Raise() | ast.Assert() | ast.Break() | ast.Continue():
            yield f"drop {_brief(node)}", ast.Pass()
        case ast.Dict(keys, values):
            for index, key in enumerate(keys):
                rest = ast.Dict(_without(keys, index), _without(values, index))
                yield f"drop the entry {_brief(key or values[index])}", rest
        case ast.JoinedStr(parts):
            for index, part in enumerate(parts):
                if isinstance(part, ast.FormattedValue):
                    yield f"drop {_brief(part)}", ast.JoinedStr(_without(parts, index))
        case ast.Call(ast.Attribute(owner, name), arguments) if not arguments or isinstance(
            owner, ast.Call
        ):
            yield f"drop .{name}({', '.join(map(_brief, arguments))})", owner


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _without(items: list[Any], index: int) -> list[Any]:
    return items[:index] + items[index + 1 :]


def _brief(node: ast.AST) -> str:
    first_line = ast.unparse(ast.fix_missing_locations(node)).splitlines()[0]
    return shorten(first_line.replace('"', "'"), 60, placeholder=" ...")
