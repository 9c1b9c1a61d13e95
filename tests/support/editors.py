"""What the tests of the real editors share."""

import os
import re
import time
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
TOOLS = REPOSITORY / ".tools" / "bin"
PATIENCE = int(os.environ.get("EDITOR_PATIENCE", 60))  # Seconds. Only a failing test waits so long.


def until(look, wanted=None):
    """Poll until `look()` is truthy, or holds `wanted`, and return it."""
    deadline = time.monotonic() + PATIENCE
    while not ((seen := look()) and (wanted is None or wanted in seen)):
        assert time.monotonic() < deadline, f"waited for {wanted!r}, and last saw {seen!r}"
        time.sleep(0.05)
    return seen


def documented(language):
    """Return the first code block in a language from the editors' manual."""
    manual = (REPOSITORY / "docs" / "editors.md").read_text()
    return re.search(rf"```{language}\n(.*?)```", manual, re.DOTALL)[1]
