"""Reports are parsed again, as a browser or a Markdown renderer would, and compared with the printed text."""

import io
import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

import rstep
from rstep import RStepError, anova, coef, drop1, lm, summary
from rstep.printing.results import NamedVector, Table

CARS = rstep.data("mtcars")
FIT = lm("mpg ~ wt + I(hp^2) + factor(cyl) + drat", CARS)
X = CARS[["wt", "hp", "qsec"]]
NAMES = [
    *("a|b", "*a*", "_a_", "<none>", "Pr(>F)", "I(x^2)", "a %in% b", "d$x + d$y", "`a b`", "a\\b", "a\\|b", "a\nb"),
    *("[1](x)", "<b>x</b>", "&amp;", "~~a~~", "{#}", "1e5", "007", "True", "größe", "\\end{tabular}", '"q"', "a\\"),
]


class Page(HTMLParser):
    """`rows` holds each table row's cells, and `text` what stands in <pre>."""

    def __init__(self, source):
        super().__init__()
        self.rows, self.text, self.tags, self.inside = [], "", set(), None
        self.feed(source)
        self.rows = [[cell.strip(" ") for cell in row] for row in self.rows]

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")
        elif tag == "br":
            self.handle_data("\n")
        self.inside = tag if tag in ("td", "th", "pre") else self.inside

    def handle_endtag(self, tag):
        self.inside = None if tag == self.inside else self.inside

    def handle_data(self, data):
        if self.inside == "pre":
            self.text += data + "\n"
        elif self.inside:
            self.rows[-1][-1] += data


def rendered(markdown):
    return Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))


def latex_rows(latex):
    """Undoes the escapes, after checking that no special character is left bare."""
    words = {"backslash": "\\", "asciicircum": "^", "asciitilde": "~", "less": "<", "greater": ">", "bar": "|"}
    spelled = {rf"\text{word}{{}}": mark for word, mark in (words | {"asciigrave": "`", "quotesingle": "'"}).items()}
    spelled |= {"\\" + m: m for m in "&%$#_{}"} | {f"{{{m}}}": m for m in "[]*"} | {r"\texttt{\char34}": '"', "{}": ""}
    escape = re.compile("|".join(map(re.escape, spelled)))
    rows = [line[:-2].split(" & ") for line in latex.splitlines() if line.startswith(" ") and line.endswith("\\\\")]
    assert not [cell for row in rows for cell in row if re.search(r"[][\\&%$#_{}^~<>|`*\"]", escape.sub("", cell))]
    return [[escape.sub(lambda found: spelled[found[0]], cell).strip() for cell in row] for row in rows]


def in_each_format(result, **options):
    pages = Page(result.to_html(**options)), rendered(result.to_markdown(**options))
    return [page.rows for page in pages] + [latex_rows(result.to_latex(**options))]


def path():
    return rstep.glmnet(X, CARS.mpg, nlambda=5)


def search():
    return rstep.regsubsets(X, CARS.mpg)


def best():
    return rstep.bestglm(CARS[["wt", "hp", "qsec", "mpg"]])


RESULTS = {
    "anova": lambda: anova(FIT),
    "anova of two": lambda: anova(lm("mpg ~ wt", CARS), FIT),
    "Anova": lambda: rstep.Anova(FIT),
    "drop1": lambda: drop1(FIT, test="F"),
    "add1": lambda: rstep.add1(FIT, "~ . + am"),
    "step": lambda: rstep.step(FIT, trace=0).anova,
    "step_p": lambda: rstep.step_p(FIT, trace=0).anova,
    "coefficient matrix": lambda: coef(summary(FIT)),
    "confint": lambda: rstep.confint(FIT),
    "model matrix": lambda: rstep.model_matrix(FIT),
    "summary": lambda: summary(FIT, correlation=True),
    "aliased": lambda: summary(lm("mpg ~ wt + I(2 * wt)", CARS)),
    "glm": lambda: rstep.glm("am ~ wt", "binomial", CARS),
    "glm summary": lambda: summary(rstep.glm("am ~ wt", "binomial", CARS)),
    "two responses": lambda: lm("cbind(mpg, hp) ~ wt", CARS),
    "two summaries": lambda: summary(lm("cbind(mpg, hp) ~ wt", CARS)),
    "se.fit": lambda: FIT.predict(CARS[:3], se_fit=True),
    "regsubsets": search,
    "regsubsets summary": lambda: summary(search()),
    "outmat": lambda: summary(search()).outmat,
    "several coefficients": lambda: coef(search(), [1, 2]),
    "leaps": lambda: rstep.leaps(X, CARS.mpg),
    "bestglm": best,
    "Subsets": lambda: best().Subsets,
    "all_subsets": lambda: rstep.all_subsets(FIT),
    "glmnet": path,
    "sparse": lambda: coef(path()),
    "cv_glmnet": lambda: rstep.cv_glmnet(X, CARS.mpg, foldid=[1, 2, 3, 4] * 8),
    "ncvreg": lambda: rstep.ncvreg(X, CARS.mpg, nlambda=5),
    "cv_ncvreg": lambda: rstep.cv_ncvreg(X, CARS.mpg, fold=[1, 2, 3, 4] * 8),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_report_has_the_printed_cells_and_nothing_else(name):
    rstep.options(width=1000)
    result = RESULTS[name]()
    printed = [line.split() for line in repr(result).replace('"', " ").splitlines()]
    html, markdown, latex = in_each_format(result, notes=True)
    assert html == markdown == latex and len(html) > 1
    lines = iter(printed)
    assert all(" ".join(row).split() in lines for row in html)  # In order, since `in` consumes the lines
    for page in Page(result._repr_html_()), rendered(result.to_markdown(notes=True)):
        shown = " ".join([page.text.replace('"', " "), *map(" ".join, page.rows)]).split()
        assert sorted(shown) == sorted(word for line in printed for word in line if word != "---")


def test_cells_fall_under_their_headers():
    for rows in in_each_format(drop1(lm("mpg ~ wt + hp", CARS), test="F")):
        assert rows[0] == ["", "Df", "Sum of Sq", "RSS", "AIC", "F value", "Pr(>F)", ""]
        assert [bool(cell) for cell in rows[1]] == [True, False, False, True, True, False, False, False]
        assert [row[-1] for row in rows[2:]] == ["***", "**"]


def test_a_narrow_console_does_not_split_a_report():
    wide = summary(FIT).to_html(notes=False)
    rstep.options(width=30)
    assert summary(FIT).to_html(notes=False) == wide and wide.count("<table") == 1


def test_a_vector_has_a_row_for_each_value():
    for rows in in_each_format(coef(FIT), header=False):
        assert [row for row in rows if any(row)] == [
            [name, text]
            for name, text in zip(coef(FIT).index, re.findall(r"\S+e[-+]\d+", repr(coef(FIT))), strict=True)
        ]
    bic = summary(search()).bic
    assert Page(bic.to_html()).rows == [[str(i), text] for i, text in enumerate(repr(bic).split()[1:], 1)]


def test_a_wide_sparse_matrix_keeps_the_names_that_r_hides():
    assert Page(coef(rstep.glmnet(X, CARS.mpg)).to_html()).rows[0][:3] == ["", "s0", "s1"]


def test_names_stay_text():
    table = Table([NAMES] * len(NAMES), NAMES, NAMES)
    expected = [["", *NAMES], *([name, *NAMES] for name in NAMES)]
    html, markdown, latex = in_each_format(table)
    assert html == markdown == expected
    assert latex == [[cell.replace("\n", " ") for cell in row] for row in expected]
    for page in Page(table.to_html()), rendered(table.to_markdown()):
        assert page.tags <= {"table", "thead", "tbody", "tr", "th", "td", "br", "span"}
    assert "$" not in table.to_markdown().replace("\\$", "") + table._repr_html_().replace("<span>$</span>", "")
    assert "\\x1b" in Page(NamedVector([1], ["\x1b[31m"]).to_html()).rows[0][0]


def test_names_stay_text_in_the_notes():
    name = "</pre><b>\\end{flushleft}$```"
    table = anova(lm("y ~ x", {"y": [1, 2, 4], "x": [1, 2, 3]}))
    table.heading = f"```\n{name}"
    for page in Page(table._repr_html_()), rendered(table.to_markdown(notes=True)):
        assert page.text.startswith(table.heading) and "b" not in page.tags
    assert table.to_latex(notes=True).count("\\end{flushleft}") == 1


def test_arguments_choose_and_rename_columns():
    for rows in in_each_format(anova(FIT), columns=["Pr(>F)", "Df"], header=["p", "d.f."], index=False):
        assert rows[:2] == [["p", "", "d.f."], [repr(anova(FIT)).splitlines()[4].split()[-2], "***", "1"]]


def test_latex_arguments():
    table = anova(FIT)
    lines = table.to_latex(caption="5% of $", label="tab:a_b", position="ht", column_format="lcccccl").splitlines()
    assert lines[:4] == [
        r"\begin{table}[ht]",
        r"\centering",
        r"\caption{5\% of \$}\label{tab:a_b}",
        r"\begin{tabular}{lcccccl}",
    ]
    long = table.to_latex(longtable=True, caption="$x$", escape=False)
    assert long.startswith("\\begin{longtable}{lrrrrrl}\n\\caption{$x$} \\\\") and long.count("Pr(>F)") == 2


def test_html_arguments():
    opening = anova(FIT).to_html(classes=["a", '"b'], table_id="t", border=1).splitlines()[0]
    assert opening == '<table class="rstep tex2jax_ignore mathjax_ignore a &quot;b" id="t" border="1">'
    assert "b" in Page(NamedVector([1], ["<b>a</b>"]).to_html(escape=False)).tags


def test_reports_go_to_files(tmp_path):
    table, file, buffer = NamedVector([1], ["größe"]), tmp_path / "report", io.StringIO()
    assert table.to_html(buffer) is None and buffer.getvalue() == table.to_html() + "\n"
    table.to_markdown(file)
    table.to_markdown(str(file), mode="a")
    with pytest.raises(RStepError, match="cannot write"):
        table.to_latex(file, encoding="ascii")
    assert file.read_text("utf-8") == f"{table.to_markdown()}\n\n{table.to_markdown()}\n"


def test_a_notebook_abridges_a_long_table_and_a_report_never_does(monkeypatch):
    table = Table(np.arange(400).reshape(200, 2))
    page = Page(table._repr_html_())
    assert len(page.rows) == 22 and page.rows[-1] == ["199", "398", "399"] and "200 rows" in page.text
    monkeypatch.setattr("rstep.printing.blocks.MAX_PRINT", 50)
    assert len(Page(table.to_html()).rows[1:]) == len(Page(NamedVector(range(200)).to_html()).rows) == 200
    with pd.option_context("display.notebook_repr_html", False):
        assert table._repr_html_() is None


@pytest.mark.parametrize("empty", [Table({"a": []}), Table(index=["a"]), NamedVector([], dtype=float)])
def test_an_empty_table_has_no_values(empty):
    for rows in in_each_format(empty):
        assert {cell for row in rows for cell in row} <= {"", "a"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda table: table.to_latex(float_format="%.2f"), "unused argument ‘float_format’"),
        (lambda table: table.to_markdown(tablefmt="grid"), "'tablefmt' should be"),
        (lambda table: table.to_html(columns=["Sum sq"]), "Did you mean ‘Sum Sq’"),
        (lambda table: table.to_html(header=["a"]), "list of 5 names"),
        (lambda table: table.to_latex(label="a}b"), "'label' must be"),
        (lambda table: table.to_latex(longtable=True, position="h"), "does not float"),
        (lambda table: table.to_html(3), "'buf' must be"),
        (lambda table: summary(FIT).to_html(columns=["Estimate"]), "try notes=False"),
        (lambda table: lm("mpg ~ 0", CARS).to_html(notes=False), "no table"),
    ],
)
def test_misuse_is_named(call, message):
    with pytest.raises(RStepError, match=message):
        call(anova(FIT))
