"""Ports of base graphics: what they draw, what they save, and what they say that they lost.

The expected numbers and colours are what R 4.4.3 printed.
"""

import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

from rstep import RStepWarning, data
from rstep.base import graphics
from rstep.command import main


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("Agg")


def ported(code, name="a.R", output="a.py"):
    Path(name).write_text(code)
    assert main(["port", name, "-o", output]) == 0
    return Path(output).read_text()


def drawn(code, name="a.R"):
    """Return the Axes of each figure that the port leaves open."""
    text = ported(code, name)
    assert "NOT " not in text
    exec(text.replace("plt.show()", ""), {})
    return [plt.figure(number).axes for number in plt.get_fignums()]


def test_a_scatter_plot_has_its_line_legend_and_titles():
    [[ax]] = drawn(
        "plot(mpg ~ wt, mtcars, main = '$1_ to $2')\nabline(lm(mpg ~ wt, mtcars), col = 2, lty = 2)\n"
        "legend('top', c('a', 'b'), lty = 1:2)"
    )
    points, line = ax.lines
    (x0, y0), (x1, y1) = line.get_xy1(), line.get_xy2()
    assert len(points.get_xdata()) == 32 and (y1 - y0) / (x1 - x0) == pytest.approx(-5.344472)
    assert (line.get_color(), line.get_linestyle()) == ("#DF536B", "--") and ax.get_xlim()[0] > 1
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_title()) == ("wt", "mpg", r"\$1_ to \$2")
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["a", "b"]


def test_a_factor_colours_each_point():
    [[ax]] = drawn("plot(mpg ~ wt, data = mtcars, col = factor(cyl))")
    assert {line.get_color(): len(line.get_xdata()) for line in ax.lines} == {"black": 11, "#DF536B": 7, "#61D04F": 14}


def test_panels_fill_a_page_from_loops_functions_and_fits():
    first, second = drawn(
        "par(mfcol = c(2, 2))\nshow <- function(v) hist(mtcars[[v]], main = v)\nfor (v in c('mpg', 'wt')) show(v)\n"
        "plot(lm(mpg ~ wt, mtcars))"
    )
    assert [ax.get_subplotspec().num1 for ax in first] == [0, 2, 1, 3] and len(second) == 2
    assert [bar.get_height() for bar in first[0].patches] == [6, 12, 8, 2, 4]


def test_a_kept_histogram_and_a_heat_map_are_drawn(capsys):
    text = ported("h <- hist(mtcars$mpg, plot = FALSE)\nplot(h)\nheatmap(rbind(1:3, c(2, 4, 6)))")
    exec(text.replace("plt.show()", ""), {})
    assert [bar.get_height() for bar in plt.figure(1).axes[0].patches] == [6, 12, 8, 2, 4]
    assert plt.figure(2).axes[0].images[0].get_array().tolist() == [[-1, 0, 1], [-1, 0, 1]]
    assert "does not draw the dendrograms" in capsys.readouterr().out


def test_a_chunk_has_its_own_panels():
    pages = drawn("```{r}\npar(mfrow = c(1, 3))\nplot(1:3)\nplot(1:4)\n```\n\n```{r}\nplot(1:5)\n```\n", "a.Rmd")
    assert list(map(len, pages)) == [2, 1]


def test_boxes_have_the_groups_of_a_formula():
    [[ax]] = drawn("boxplot(mpg ~ cyl * am, mtcars)")
    assert [text.get_text() for text in ax.get_xticklabels()] == ["4.0", "6.0", "8.0", "4.1", "6.1", "8.1"]


def test_files_are_saved_and_their_figures_closed():
    code = "png('p%02d.png', 200, 100)\nplot(1:3)\nplot(1:4)\ndev.off()\npdf('a.pdf')\nplot(1:2)\nplot(1:3)"
    assert drawn(code) == []
    assert plt.imread("p01.png").shape[:2] == plt.imread("p02.png").shape[:2] == (100, 200)
    assert b"/Count 2" in Path("a.pdf").read_bytes()


def test_a_long_loop_leaves_few_figures_open():
    assert len(drawn("for (i in 1:22) plot(i)")) == 6


@pytest.mark.filterwarnings("ignore:Importing ErrorTree")  # The oldest nbformat does that.
def test_a_notebook_keeps_a_figure_in_one_cell():
    cells = json.loads(ported("plot(1:3)\n\nx <- 2\n\nabline(h = x)\n\nplot(1:4)", output="a.ipynb"))["cells"]
    assert ["axhline" in "".join(cell["source"]) for cell in cells if "next_panel" in "".join(cell["source"])] == [1, 0]


def test_what_is_lost_is_named_and_nothing_goes_on_the_wrong_figure(capsys):
    text = ported("plot(1:9, las = 2)\nlines(smooth.spline(1:9))\npie(1:3)\nabline(h = 1)")
    assert "matter of looks: las" in text and "# NOT DRAWN: lines, as" in text and "plt.axhline" not in text
    report = capsys.readouterr().out
    assert "Line 2 does not draw lines" in report and "Line 3 does not draw the figure, as rstep has no pie" in report


def test_a_value_without_a_plot_warns():
    with pytest.warns(RStepWarning, match="things is not drawn"):
        graphics.plot({"a": 1}, names=("things", ""))


def test_coordinates_are_rs():
    curve = graphics.density(data("mtcars")["mpg"])
    assert (curve.bw, curve.x[0], curve.x[-1]) == pytest.approx((2.476679104, 2.969962687, 41.33003731))
    assert curve.y[[99, 255]] == pytest.approx([1.920964428e-02, 5.310384369e-02], rel=1e-3)  # R bins the values.
    expected = [0.2993069, -1.0491314, np.nan, -0.2993069, 1.0491314]
    assert graphics.normal_quantiles([3, 1, np.nan, 1, 5]).x == pytest.approx(expected, nan_ok=True)
    assert graphics.barplot([1, 2, 3]) == pytest.approx([0.7, 1.9, 3.1])
    assert graphics.barplot(np.ones((2, 3)), beside=True).tolist() == [[1.5, 4.5, 7.5], [2.5, 5.5, 8.5]]


def test_colours_are_rs():
    assert list(graphics.rainbow(4)) == ["#FF0000", "#80FF00", "#00FFFF", "#8000FF"]
    assert (graphics.gray(0.5), graphics.rgb(0.5, 0.1, 0.3, 0.5)) == ("#808080", "#801A4D80")
    assert graphics.colors(["red3", "gray59", "green", "3"]) == ["#CD0000", "#969696", "#00FF00", "#61D04F"]


def test_the_line_of_a_mean_is_level():
    [[ax]] = drawn("plot(mpg ~ wt, mtcars)\nabline(lm(mpg ~ 1, mtcars))")
    assert [ax.lines[1].get_xy1()[1], ax.lines[1].get_xy2()[1]] == pytest.approx([20.090625] * 2)


def test_a_ramp_has_rs_colours():
    ramp = graphics.colorRampPalette(["#102030", "grey50", "orange", "navy"])
    assert " ".join(ramp(11)[:8]) == "#102030 #313C47 #52595F #737577 #988665 #BF923F #E59D19 #E5940C"
    [[ax]] = drawn("shades <- colorRampPalette(c('red', 'green'))(7)\nplot(1:2, col = shades[2])")
    assert [line.get_color() for line in ax.lines] == ["#d42a00"]


def test_subsets_are_named_at_their_size(capsys):
    [[ax]] = drawn(
        "b <- leaps::regsubsets(mpg ~ wt + drat + disp, mtcars)\n"
        "car::subsets(b, statistic = 'cp', min.size = 2, legend = FALSE)\nabline(1, 1)"
    )
    assert [text.get_text() for text in ax.texts] == ["w-ds", "w-dr-ds"] and ax.texts[1].get_position()[0] == 3
    assert ax.texts[1].get_position()[1] == pytest.approx(4) and len(ax.lines) == 2
    assert capsys.readouterr().out.split()[-7:] == ["Abbreviation", "wt", "w", "drat", "dr", "disp", "ds"]


def test_a_fixed_palette_is_drawn_or_refused():
    [[ax]] = drawn("p <- 'Tableau 10'\nk <- palette.colors(palette = p, names = TRUE)\nplot(1:2, col = k['red'])")
    assert [line.get_color() for line in ax.lines] == ["#e15759"]
    assert "NOT DRAWN" in ported("plot(1:2, col = palette.colors(2, 'Alphabet'))", "b.R", "b.py")
