#!/bin/sh
# Stores what R prints for the scripts here, run in several ways. Needs R on the PATH, with knitr and their packages.
cd "$(dirname "$0")" || exit
export LANG=C.UTF-8
with() { Rscript -e "options($1); source('analysis.R', print.eval = TRUE)" 2>&1; }
Rscript analysis.R > rscript.Rout 2>&1
R CMD BATCH --no-save analysis.R batch.Rout
R -q --no-save < analysis.R > echo.Rout 2>&1
LC_ALL=C Rscript analysis.R > ascii.Rout 2>&1
Rscript -e "source('analysis.R', echo = TRUE)" > source.Rout 2>&1
with "width = 30" > narrow.Rout
with "width = 200" > wide.Rout
with "warn = 1" > warnings.Rout
with "digits = 4" > few_digits.Rout
with "digits = 11" > many_digits.Rout
with "show.signif.stars = FALSE" > no_stars.Rout
knit() { Rscript -e "knitr::opts_chunk\$set($1); cat(knitr::knit(text = c('\`\`\`{r}', readLines('analysis.R'), '\`\`\`'), quiet = TRUE))"; }
knit "" > knitr.Rout
knit "comment = '#>', collapse = TRUE" > reprex.Rout
R -q --no-save < results.R > results.Rout 2>&1
R -q --no-save < ports.R > ports.Rout 2>&1
R -q --no-save < stopping.R > stopping.Rout 2>&1
R -q --no-save < strictness.R > strictness.Rout 2>&1
Rscript packages.R > packages.Rout 2>&1
Rscript saturated.R > saturated.Rout 2>&1
