"""Reading back what `save_rds` wrote, whichever way it wrote it. It stands apart so that R's readers load late."""

import os
from typing import Any

from rstep.files.r_files import read_rds
from rstep.files.saving import pickle_beside
from rstep.pickles.migration import read_pickle


def read_saved(file: str | os.PathLike[str]) -> Any:
    """Read what `save_rds` saved under this name, from its pickle if it wrote one.

    Args:
        file: The path that `save_rds` was given.

    Returns:
        The value.

    Examples:
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     save_rds("a", f"{folder}/x.rds")
        ...     read_saved(f"{folder}/x.rds")
        'a'
    """
    return read_pickle(pickled) if (pickled := pickle_beside(file)).exists() else read_rds(file)
