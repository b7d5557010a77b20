"""What makes every process of the tests quicker, before it imports anything else.

PYTEST_DONT_REWRITE, since the workers have imported this before pytest asks for it.
"""

import gc
import inspect
import sys
from functools import lru_cache

# jsonschema does without this package, whose import takes a second. No notebook's schema needs it.
sys.modules["rfc3987_syntax"] = None
gc.set_threshold(50_000)
if sys.version_info < (3, 12):  # which has this cache. It spares a small fit a tenth of its time.
    inspect._shadowed_dict = lru_cache(inspect._shadowed_dict)
