"""The rules of the package's layout, beside those that import-linter keeps."""

import ast
from collections import defaultdict
from pathlib import Path

import tangora

PACKAGE = Path(tangora.__file__).parent


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(str(path.relative_to(PACKAGE)))
    assert "Recognizer" in homes
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
