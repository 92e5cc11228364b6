"""ROC curves and the areas under them, as in R's pROC package."""
