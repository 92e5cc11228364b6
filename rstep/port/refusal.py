"""How any pass gives up on a statement."""


class Untranslatable(Exception):
    """The statement cannot be given R's meaning. The message says why."""
