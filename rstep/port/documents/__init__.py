"""The statements that an R script, or an R Markdown or Quarto document, runs."""
