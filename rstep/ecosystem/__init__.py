"""statsmodels and scikit-learn."""
