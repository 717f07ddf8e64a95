"""Far more gossip than the tests can afford, with and without a stamp on each write.

    python -m tests.benchmarks.long_gossip [TIMES AS MANY SEEDS]

Without stamps, a replaced value can come back, as docs/reconcile.md explains. That ends its run,
and is counted. Anything else that is wrong stops the program.
"""

import os
import sys
from collections import Counter

os.environ.update(POWERTOOLS_METRICS_DISABLED="true", POWERTOOLS_LOG_LEVEL="ERROR")

from tests.core.history.gossip import CameBackError, Gossip

RUNS = [(4, 60, 10), (10, 20, 3), (30, 20, 1)]  # peers, rounds and seeds


def tally(peers, rounds, seeds, stamps):
    total = Counter()
    for seed in range(seeds):
        gossip = Gossip(peers, seed, stamps)
        try:
            gossip.run(rounds)
        except CameBackError:
            if stamps:
                raise
            total["came back"] += 1
        total += gossip.tally
    return total


def main(scale=1):
    print("| Peers | Rounds | Stamps | Syncs | Values that came back |\n|--:|--:|---|--:|--:|")
    for stamps in (True, False):
        for peers, rounds, seeds in RUNS:
            total = tally(peers, rounds, scale * seeds, stamps)
            cells = peers, rounds, "yes" if stamps else "no", total["syncs"], total["came back"]
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
