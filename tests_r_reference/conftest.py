"""These tests start from the same state as all others."""

from tests.conftest import compiled_kernels, default_options_and_seed, no_figures_left, pytest_configure

__all__ = ["compiled_kernels", "default_options_and_seed", "no_figures_left", "pytest_configure"]
