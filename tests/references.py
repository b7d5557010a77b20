"""The slow results of `oracle`, stored by test. To remake them: python tests/references.py"""

import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest

FILE = Path(__file__).with_suffix(".json")
STORED = json.loads(FILE.read_text())
computing = False


def stored(compute):
    """Return what `compute()` gave for the test that is running."""
    test = os.environ["PYTEST_CURRENT_TEST"].partition("::")[2].removesuffix(" (call)")
    if computing:
        STORED[test] = compute().tolist()
    assert test in STORED, "This test has no reference yet. Run: python tests/references.py"
    return np.array(STORED[test])


if __name__ == "__main__":
    import references  # the copy of this module that the tests see

    references.computing = True
    references.STORED.clear()
    status = pytest.main(["-q", str(FILE.with_name("test_exact.py"))])
    lines = (f"{json.dumps(test)}: {json.dumps(it)}" for test, it in references.STORED.items())
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    sys.exit(status)
