"""What the end-to-end tests share: where things are, and how long to wait for them."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests" / "cases"
BIN = Path(os.environ.get("SCEVD_BIN", ROOT / "build" / "bin")).resolve()

# A daemon that `scev` starts logs here, and not in the home folder.
os.environ["XDG_STATE_HOME"] = str(BIN.parent / "state")

# Only the tests of the cache on disk have one. The others would find each other's results.
os.environ["SCEVD_CACHE_SIZE"] = "0"

# Seconds after which a wait counts as a hang. No test measures speed.
PATIENCE = 60
