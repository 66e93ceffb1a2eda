"""Cells may be run again, in any order: none changes what another made and a third reads."""

import ast
import symtable
from collections import Counter

import pytest

from tests.course.lessons import LESSONS, cells

MUTATORS = {"append", "extend", "update", "pop", "sort", "insert", "clear", "remove", "fill"}


def bound(source):
    symbols = symtable.symtable(source, "cell", "exec").get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned()}


def borrowed(source):
    """The names that a cell reads before it has bound them itself."""
    names, own = set(), set()
    for statement in ast.parse(source).body:
        text = ast.unparse(statement)
        tables = [symtable.symtable(text, "cell", "exec")]
        for table in tables:
            tables += table.get_children()
        symbols = [symbol for table in tables for symbol in table.get_symbols()]
        if isinstance(statement, ast.For):
            own |= bound(text)
        names |= {s.get_name() for s in symbols if s.is_referenced() and s.is_global()} - own
        own |= bound(text)
    return names


def mutated(source):
    targets = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Subscript | ast.Attribute):
            if isinstance(node.ctx, ast.Store | ast.Del) or getattr(node, "attr", "") in MUTATORS:
                targets.append(node.value)
        elif isinstance(node, ast.AugAssign):
            targets.append(node.target)
    return {target.id for target in targets if isinstance(target, ast.Name)}


def clashes(sources):
    n_binders = Counter(name for source in sources for name in bound(source))
    return {
        name
        for source in sources
        for name in borrowed(source)
        if n_binders[name] > 1 or (n_binders[name] and name in mutated(source))
    }


@pytest.mark.parametrize("name", LESSONS)
def test_no_cell_changes_what_another_made(name):
    assert clashes([cell.source for cell in cells(name, "code")]) == set()


@pytest.mark.parametrize("second", ["a = 2", "a['k'] = 2", "a += [2]", "a.append(2)", "a = a + 1"])
def test_a_change_is_found(second):
    assert clashes(["a = []", second, "print(a)"]) == {"a"}
    assert clashes(["a = []", second.replace("a", "b", 1), "print(a)"]) == set()
