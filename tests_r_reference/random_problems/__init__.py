"""These modules write random modelling problems, and judge how R and rstep differ on them."""
