"""How any pass gives up on a statement."""


class Untranslatable(Exception):
    """The statement cannot be given R's meaning. The message says why."""


class WouldStop(Untranslatable):
    """Knowing less of the values would only put the refusal off until the port runs."""
