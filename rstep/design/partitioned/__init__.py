"""A Dask frame as the observations of a model."""
