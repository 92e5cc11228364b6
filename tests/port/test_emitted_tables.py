"""R's data handling becomes this pandas. tests_r_reference/ports/data_handling_in_pandas.R has the values."""

from pathlib import Path

import pytest

from rstep.port.documents.document import document_of
from rstep.port.pipeline import translate

START = "library(dplyr)\nd <- iris\nm <- mtcars\na <- airquality\n"
TIBBLE = ".pipe(dplyr.as_tibble)"
PAIRS = [
    ("filter(m, wt > 2, am == 1)", "m[(m['wt'] > 2) & (m['am'] == 1)]"),
    ("filter(a, Temp > 80)", "a[a['Temp'] > 80].reset_index(drop=True)"),
    ("m %>% mutate(z = wt * 2) %>% filter(z > 3)", "m.assign(z=m['wt'] * 2).loc[lambda df: df['z'] > 3]"),
    ("mutate(m, z = wt * 2, w = z + 1)", "m.assign(z=m['wt'] * 2, w=lambda df: df['z'] + 1)"),
    ("mutate(m, z = c(1, 2))", "m.pipe(dplyr.mutate, z=lambda df: np.array([1.0, 2.0]))"),
    ("transmute(m, am, z = wt * 2)", "m.assign(z=m['wt'] * 2).filter(items=['am', 'z'])"),
    ("select(m, -wt)", "m.drop(columns='wt')"),
    ("select(m, y = mpg, cyl:hp)", "m[['mpg', 'cyl', 'disp', 'hp']].rename(columns={'mpg': 'y'})"),
    ("rename(m, y = mpg)", "m.rename(columns={'mpg': 'y'})"),
    ("arrange(m, desc(wt))", "m.sort_values('wt', ascending=False, kind='stable')"),
    ("arrange(a, Day, -Wind)", "a.sort_values(['Day', 'Wind'], ascending=[True, False], ignore_index=True)"),
    ("distinct(a, Month)", "a[['Month']].drop_duplicates(ignore_index=True)"),
    ("tidyr::drop_na(a, Ozone)", "a.dropna(subset='Ozone', ignore_index=True)"),
    ("tidyr::gather(d, part, size, -Species)", "d.melt(id_vars='Species', var_name='part', value_name='size')"),
    ("tidyr::fill(d, Petal.Width)", "d.assign(**{'Petal.Width': d['Petal.Width'].ffill()})"),
    ("summarise(m, n = n(), .by = am)", "m.groupby('am', as_index=False, sort=False).agg(n=('am', 'size'))"),
    ("janitor::clean_names(a[3:4])", "a[['Wind', 'Temp']].rename(columns=str.lower)"),
    ("pull(m, wt)", "m['wt']"),
    ("slice(a, 1:3)", "a.head(3)"),
    ("count(m, am)", "m.groupby('am', as_index=False).agg(n=('am', 'size'))"),
    (
        "a %>% group_by(Month) %>% summarise(t = mean(Temp), w = mean(Wind))",
        "a.groupby('Month', as_index=False).agg(t=('Temp', 'mean'), w=('Wind', R.mean))" + TIBBLE,
    ),
    (
        "d %>% group_by(Species) %>% summarise(s = sd(Sepal.Width)) %>% as.data.frame()",
        "d.groupby('Species', as_index=False, observed=True).agg(s=('Sepal.Width', 'std'))",
    ),
    (
        "m %>% group_by(am) %>% mutate(z = wt - min(wt)) %>% ungroup()",
        "m.assign(z=m['wt'] - m.groupby('am')['wt'].transform('min'))" + TIBBLE,
    ),
    ("as_tibble(m) %>% filter(wt > 2) %>% select(wt)", "m[m['wt'] > 2][['wt']]" + TIBBLE),
    (
        "inner_join(a, count(a, Month), 'Month')",
        "a.merge(a.groupby('Month', as_index=False).agg(n=('Month', 'size')), on='Month', how='inner')",
    ),
    ("left_join(a, a, 'Day')", "dplyr.left_join(a, a, 'Day')"),
    ("bind_rows(a, a)", "pd.concat([a, a], ignore_index=True)"),
    ("rbind(m, m)", "R.rbind(m, m)"),
    ("cbind(m, z = m$wt * 2)", "m.assign(z=m['wt'] * 2)"),
    ("subset(a, Temp > 80, c(Day, Wind))", "a[a['Temp'] > 80][['Day', 'Wind']]"),
    ("subset(a, select = -c(1, 3))", "a.drop(columns=['Ozone', 'Wind'])"),
    ("na.omit(a)", "a.dropna()"),
    ("complete.cases(a)", "a.notna().all(axis=1)"),
    ("tail(m, 2)", "m.tail(2)"),
    ("data.frame(x = 1, g = 'a')", "pd.DataFrame({'x': [1.0], 'g': ['a']})"),
    ("data.frame(x = a$Wind, y = a$Day)", "pd.DataFrame({'x': a['Wind'], 'y': a['Day']})"),
    ("factor(m$am, labels = c('no', 'yes'))", "m['am'].astype('category').cat.rename_categories(['no', 'yes'])"),
    ("factor(as.character(d$Species))", "R.factor(R.as_character(d['Species']))"),
]


def last_line(text, monkeypatch):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    return translate(document_of(START + text).script, Path()).statements[-1].lines[-1]


@pytest.mark.parametrize(("text", "expected"), PAIRS)
def test_data_handling_becomes_pandas_where_that_means_the_same(text, expected, monkeypatch):
    assert last_line(f"e <- {text}", monkeypatch) in (f"e = {expected}", f"e = ({expected})")


def test_new_names_are_set_in_place(monkeypatch):
    line = last_line("e <- rename(m[1:2], y = mpg)\nnames(e) <- c('u', 'v')", monkeypatch)
    assert line == "e.columns = ['u', 'v']"


def test_a_table_for_latex_takes_the_label_of_its_chunk():
    table = "knitr::kable(mtcars, 'latex', caption = 'a')\n```\n"
    document = document_of("```{r}\n1\n```\n```{r own}\n" + table + "```{r}\n" + table, Path("a.Rmd"))
    named, unnamed = (one.lines[-1] for one in translate(document.script, Path()).statements[1:])
    assert "label='own'" in named and "label='unnamed-chunk-2'" in unnamed
