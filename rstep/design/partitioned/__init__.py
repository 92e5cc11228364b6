"""Dask frames as observations. Dask itself is imported only once the user has passed one."""
