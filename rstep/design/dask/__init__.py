"""Passes over a Dask frame, and the checks of it. Dask itself is imported only once the user has passed one."""
