"""Penalised paths: `glmnet` and `ncvreg`, and their cross-validation."""
