"""Ported ggplots draw, save, and say what they lack. tests_r_reference/ports/ggplots.R compares their numbers."""

import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from matplotlib.image import imread
from matplotlib.text import Text

from rstep import RDifferenceWarning
from rstep.command import main
from rstep.ggplot2 import layer_data

pytestmark = pytest.mark.filterwarnings("ignore:::plotnine", "ignore:::mizani", "ignore:FigureCanvasAgg")
POINTS = "p <- ggplot(mtcars, aes(wt, mpg)) + geom_point()\n"


@pytest.fixture
def port(tmp_path, monkeypatch):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    monkeypatch.chdir(tmp_path)

    def ported(code):
        Path("a.R").write_text("library(ggplot2)\n" + code)
        main(["port", "a.R"])
        return Path("a.py").read_text()

    return ported


def test_plots_in_functions_loops_and_lists_are_shown(port, capsys):
    port(
        "one <- function(v) { k <- 2; ggplot(mtcars, aes(.data[[v]], mpg * k)) + geom_point() }\n"
        "plots <- list()\nfor (v in c('wt', 'hp')) plots[[v]] <- one(v) + theme_bw()\n"
        "for (v in 'hp') print(plots[[v]])\nplots[[1]] | one('qsec')\nplots[1]\n"
    )
    capsys.readouterr()
    runpy.run_path("a.py")
    assert [len(plt.figure(number).axes) for number in plt.get_fignums()] == [1, 2, 1]
    assert capsys.readouterr().out == "$wt\n\n"


def test_the_last_plot_is_saved_at_its_size(port):
    port(POINTS + "ggsave('p.png', width = 5.08, height = 2.54, units = 'cm', dpi = 100)")
    runpy.run_path("a.py")
    assert imread("p.png").shape[:2] == (100, 200) and not plt.get_fignums()


def test_an_earlier_plot_is_not_saved_for_one_that_is_lost(port):
    assert "# ggsave" in port(POINTS + "ggplot(mtcars, aes(wt, mpg)) + geom_hex()\nggsave('p.png')")


def test_text_stays_text(port):
    port("d <- data.frame(`1/0` = c('$^$', NA), check.names = FALSE)\nggplot(d, aes(`1/0`, fill = `1/0`)) + geom_bar()")
    runpy.run_path("a.py")
    plt.gcf().canvas.draw()
    assert {"1/0", "$^$", "NA"} <= (texts := {text.get_text() for text in plt.gcf().findobj(Text)})
    assert "nan" not in texts


def test_a_lost_layer_is_reported_and_looks_are_dropped(port, capsys):
    text = port(POINTS + "p + geom_hex() + geom_line(key_glyph = 'rect', col = 'grey50') + theme_economist()")
    assert "NOT DRAWN: geom_hex()" in text and "does not draw geom_hex()" in capsys.readouterr().out
    assert "looks: key_glyph" in text and "looks: theme_economist()" in text and "(p + geom_line(color=" in text


@pytest.mark.parametrize(
    "shown", ["q <- p + geom_text_repel()\nset.seed(1)\nq", "q <- p + geom_jitter()\nset.seed(1)\nggsurvplot(q)"]
)
def test_draws_that_the_port_skips_cost_the_later_ones(port, shown):
    assert "NOT TRANSLATED: its random numbers" in port(POINTS + shown + "\nrunif(1)")


def test_a_scale_that_the_port_lacks_takes_no_random_numbers(port):
    text = port(POINTS + "p + geom_point() + scale_color_identity()\nrunif(1)")
    assert "NOT DRAWN: scale_color_identity()" in text and "NOT TRANSLATED" not in text


def built(port, code):
    """Return the first layer's rows, and the texts of the figure."""
    port("p <- " + code)
    plot = runpy.run_path("a.py")["p"]
    return layer_data(plot), [text.get_text() for text in plot.draw().findobj(Text)]


FLAGS = "ggplot(data.frame(x = 1:3, l = c(TRUE, FALSE, NA)), aes(x, x, color = l, shape = l)) + geom_point()"
CARS = "ggplot(mtcars[c(1, 5), ], aes(wt, mpg, color = factor(cyl, c(4, 6, 8)))) + geom_point()"


@pytest.mark.parametrize(
    ("code", "colours"),
    [
        (f"{CARS} + scale_color_manual(values = c('red', 'blue'))", "red blue"),
        (f"{CARS} + scale_color_manual(values = c('red', 'blue', 'pink'), drop = FALSE)", "blue pink"),
        (f"{CARS} + scale_color_manual(values = c('red', 'blue'), breaks = c(8, 6))", "blue red"),
        (f"{FLAGS} + scale_color_manual(values = c('red', 'blue'), breaks = c(TRUE, FALSE))", "red blue"),
        (f"{FLAGS} + scale_color_manual(values = c(`TRUE` = 'red', `FALSE` = 'blue'), labels = 1:2)", "red blue"),
    ],
)
def test_each_level_has_the_colour_that_r_gives_it(port, code, colours):
    assert list(built(port, code)[0]["color"][:2]) == colours.split()


def test_labels_are_dropped_with_their_breaks(port):
    texts = built(port, CARS + " + scale_color_discrete(breaks = function(x) rev(x), labels = c('eight', 'six'))")[1]
    assert "8" in texts and "eight" not in texts


def test_what_is_set_for_each_row_stays_with_it_in_facets(port):
    rows = built(port, "ggplot(mtcars, aes(wt, mpg)) + geom_text(label = mtcars$mpg) + facet_wrap(~am)")[0]
    assert len(rows) == 32 and list(rows["label"]) == list(rows["y"])


def test_ragged_areas_are_warned_of(port):
    with pytest.warns(RDifferenceWarning, match="stacked areas"):
        built(port, "ggplot(data.frame(x = c(1:3, 1, 3), g = c(1, 1, 1, 2, 2)), aes(x, x, group = g)) + geom_area()")
