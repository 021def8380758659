"""`python -m tests.simulation 200000` plays that many histories, and names each seed that breaks an invariant."""

import argparse
import logging
import sys
from collections import Counter

from andes.platform.telemetry import logs
from tests.simulation.history import HistoryFailed, play
from tests.simulation.test_histories import FAULTS

parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
parser.add_argument("histories", type=int)
parser.add_argument("--first", type=int, default=0, help="the first seed")
given = parser.parse_args()
logs.configure(logging.NullHandler())
seen, failed = Counter(), 0
for played, seed in enumerate(range(given.first, given.first + given.histories), 1):
    try:
        seen.update(play(seed))
    except HistoryFailed as failure:
        failed += 1
        print(str(failure).partition("\n")[0], flush=True)
    if played % 5000 == 0 or played == given.histories:
        print(f"{played:,} histories, {sum(seen[name] for name in FAULTS):,} faults, {failed} failed", flush=True)
sys.exit(bool(failed))
