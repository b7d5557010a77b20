"""Python runs this at the start of every process that the tests start."""

import gc
import sys

# jsonschema does without this package, whose import takes a second. No notebook's schema needs it.
sys.modules["rfc3987_syntax"] = None
gc.set_threshold(50_000)
