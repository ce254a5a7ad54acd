"""The rules of the package's layout, beside those that import-linter keeps."""

import ast
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

import tangora

PACKAGE = Path(tangora.__file__).parent
ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("package", ["tangora", "corpora", "tools"])
def test_no_two_classes_share_a_name(package):
    homes = defaultdict(list)
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(str(path.relative_to(ROOT)))
    assert homes
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_the_public_names_are_those_of_the_manuals_index():
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    rows = re.findall(r"^\|.*\| (`.*) \|$", page.split("## Every name")[1], re.M)
    assert sorted(re.findall(r"`(\w+)`", " ".join(rows))) == sorted(tangora.__all__)
    assert all(callable(getattr(tangora, name)) for name in tangora.__all__)


def test_the_manual_calls_only_public_names():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    text = "\n".join(page.read_text("utf-8") for page in pages)
    modules = {path.stem for path in PACKAGE.iterdir()}
    assert set(re.findall(r"\btangora\.(\w+)", text)) - modules <= set(tangora.__all__)


def test_the_names_that_the_first_manual_showed_are_still_there():
    shown = (ROOT / "tests" / "names-0.1.0.txt").read_text().split()
    assert not set(shown) - set(tangora.__all__)


def test_only_explain_loads_the_libraries_for_pictures_and_pages(sample):
    program = """
import sys, tangora
from tangora.cli import main

def loaded():
    return sorted({"PIL", "jinja2", "librosa"} & sys.modules.keys())

for command in ["--help"], ["words", "add", "Okafor"], ["transcribe", sys.argv[1]]:
    main(command, standalone_mode=False)
for name in sorted(set(tangora.__all__) - {"explain", "save_explanation"}):
    getattr(tangora, name)
    assert not loaded(), (name, loaded())
tangora.save_explanation
assert {"PIL", "jinja2"} <= set(loaded())
"""
    ran = subprocess.run([sys.executable, "-c", program, sample], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert "Thank you" in ran.stdout
