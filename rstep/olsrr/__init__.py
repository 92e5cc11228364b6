"""The searches of R's olsrr package."""
