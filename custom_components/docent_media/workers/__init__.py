"""Heavy work, and all decoding of strangers' files, outside Home Assistant's process.

Each module has a `run` that takes and returns JSON values, in the job's folder. A child
imports this package as plain `workers`, so nothing here imports from above it.
"""


class UnfitError(Exception):
    """The input cannot be used. `problem` is a value of `problems.Problem`."""

    def __init__(self, problem: str, cause: str = "") -> None:
        super().__init__(problem)
        self.problem = problem
        self.cause = cause
        """For the log, so it holds no address and nobody's words."""
