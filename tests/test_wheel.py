import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_all_that_it_needs(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        assert sum(f.file_size for f in wheel.filelist if "/models/" in f.filename) <= 80e6

    metadata = next((tmp_path / "site").glob("*.dist-info/METADATA")).read_text("utf-8")
    licences = re.search("License-Expression: (.*)", metadata)[1].split(" AND ")
    assert {"MIT", "BSD-2-Clause", "CC-BY-4.0", "CC-BY-SA-4.0"} <= set(licences)
    for folder in (tmp_path / "site" / "tangora" / "_shipped" / "models").iterdir():
        assert "licence" in (folder / "README.md").read_text("utf-8").lower()

    code = """
import tangora
from tangora.best import shipped_head
from tangora.document.casing import default_casing
from tangora.lexicon.letter_to_sound import default_letter_to_sound
assert "site" in tangora.__file__, tangora.__file__
tangora.Recognizer(), tangora.default_language_model(), default_casing(), default_letter_to_sound()
assert shipped_head().fits(tangora.Recognizer().model)
print(len(tangora.enrolment_script()))
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    lines = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert int(lines) > 80
