import pytest

from tangora.errors import TangoraError
from tools.bench import Bench
from tools.replication import language
from tools.replication.page import with_table

PAGE = "One\n<!-- table: a -->\nold\n<!-- end -->\nTwo\n<!-- table: b -->\nkept\n<!-- end -->\n"


def test_only_the_named_table_is_rewritten():
    assert with_table(PAGE, "a", "new") == PAGE.replace("old", "\nnew\n")


@pytest.mark.parametrize("page", ["", PAGE.replace("<!-- end -->", "", 1)])
def test_prose_is_never_taken_for_a_table(page):
    with pytest.raises(TangoraError, match="table: a"):
        with_table(page, "a", "new")


def test_kneser_ney_gives_the_published_figure_on_the_penn_treebank(data, tmp_path):
    rows = language.on_penn_treebank(Bench(data, tmp_path))
    five_gram = next(row for row in rows if row[0] == "Kneser-Ney 5-gram")
    assert float(five_gram[2]) == pytest.approx(141.2, rel=0.01)
