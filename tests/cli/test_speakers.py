import pytest
from click.testing import CliRunner

import tangora
from tangora.cli import main


@pytest.mark.parametrize("piped", ["n\n", "y\n", ""])
def test_nothing_that_is_piped_removes_a_speaker(anna, piped):
    result = CliRunner().invoke(main, ["speakers", "remove", anna], input=piped)
    assert (result.exit_code, tangora.list_speakers()) == (1, [anna])
    assert "--yes" in result.stderr
