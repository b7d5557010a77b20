"""Python imports this module when it starts, in every process that the tests start."""

import startup  # noqa: F401
