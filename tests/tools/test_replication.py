import pytest

from tangora.errors import TangoraError
from tools.common.bench import Bench
from tools.replication import language, plots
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


def test_a_plot_shows_the_first_figure_of_each_cell_and_is_repeatable():
    rows = [["Words", "ours", "Published"], ["5,000", "9.5 (8-11)", ""], ["20,000", "7", "under 5"]]
    ours, published = plots.figure_of(rows).axes[0].lines
    assert ours.get_xydata().tolist() == [[5000, 9.5], [20_000, 7]]
    assert published.get_xydata().tolist() == [[20_000, 5]]
    assert plots.plot(rows) == plots.plot(rows)
