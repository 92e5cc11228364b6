"""The part of R's caret package that tunes and judges the models that rstep has."""
