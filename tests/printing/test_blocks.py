"""A result writes its blocks once, and has text, reports and a notebook display."""

from dataclasses import replace

import pandas as pd

from rstep import settings
from rstep.printing.blocks import ConsoleText, Grid
from rstep.printing.reports import Reportable
from rstep.printing.results import NamedList
from rstep.printing.values import cells, vector_block


class Result(Reportable):
    def __init__(self, *blocks):
        self.blocks = blocks

    def _blocks(self):
        return list(self.blocks)


def test_blocks_give_every_format():
    result = Result("Counts", "", Grid(["a"], ["n"], [["12"]]), ConsoleText.of("in a report", "in print"))
    assert repr(result) == str(result) == "Counts\n\n   n\na 12\nin print"
    before, table, after = result.to_markdown().split("\n\n")
    assert (before, after) == ("```\nCounts\n```", "```\nin a report\n```")
    assert table.replace(" ", "").endswith("|a|12|")
    assert result._repr_html_() == result.to_html() and r"\begin{tabular}{lr}" in result.to_latex()


def test_text_that_looks_like_the_table_stays_text():
    grid = Grid(["a"], ["n"], [["12"]])
    assert Result(repr(Result(grid)), grid).to_markdown().startswith("```\n   n\na 12\n```\n\n|")


def test_a_result_within_a_list_keeps_its_table():
    inner = Result(Grid(pd.RangeIndex(1), ["x"], [cells(["u"], quote=True)]))
    outer = NamedList({"part": inner})
    assert repr(outer) == '$part\n    x\n1 "u"\n'
    assert outer.to_markdown(notes=False).replace(" ", "").endswith("|0|u|")


def test_rendering_follows_the_options_in_force():
    result = Result(vector_block([1 / 3], ["a"]))
    with settings.using(replace(settings.current, digits=2)):
        assert repr(result).split() == ["a", "0.33"] and "0.333" not in result.to_html()
    assert repr(result).split() == ["a", "0.3333333"]
