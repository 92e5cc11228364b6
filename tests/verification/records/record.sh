#!/bin/sh
# Records the scripts here. Needs rstep and R, with knitr and the scripts' packages.
cd "$(dirname "$0")" || exit
for script in *.R document.Rmd; do rstep record "$script"; done
