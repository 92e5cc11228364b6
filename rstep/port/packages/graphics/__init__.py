"""The package graphics, and the plots of stats, as matplotlib."""
