"""From a fitted model to the paper: tables of ratios, forest plots and effect plots."""
