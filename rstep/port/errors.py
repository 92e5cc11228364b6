"""The errors by which any pass gives up on a statement."""


class Untranslatable(Exception):
    """The statement cannot be given R's meaning. The message says why."""


class WouldStop(Untranslatable):
    """The port would stop at the statement, so translating it with less knowledge of its values is no way out."""
