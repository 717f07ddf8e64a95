"""What each kind of work costs, in steps of about a microsecond.

Code pays for work before it starts, by the size of that work, as in
`effort.spend(costs.SEQUENCE.of(elements))`. Work that the size of a request bounds anyway is free.
`make stress` tests these figures with the costliest requests.
"""

from typing import Final, NamedTuple


class Cost(NamedTuple):
    to_start: float
    each: float

    def of(self, size: int = 0) -> float:
        return self.to_start + self.each * size


LONGEST_SEARCH: Final = 1_500_000
"""The most steps for one search for a common subsequence, whose memory grows with them."""

# fmt: off
# Merging                                   What `size` counts
BUILT: Final           = Cost(20, 0)      # its memory, which leaves less for the checks
CONFLICT: Final        = Cost(30, 0)
TRIAL_OF_ADVICE: Final = Cost(20, 0)
NEW_OBJECT: Final      = Cost(40, 0)
EQUAL_ARRAYS: Final    = Cost(60, 0)
LOOKUPS: Final         = Cost(0, 1)       # keys looked up or copied
RULE_PATH: Final       = Cost(0, 8)       # values passed, to see whether a rule matches any

# Matching
SEQUENCE: Final        = Cost(150, 5)     # elements of all versions
TEXT: Final            = Cost(100, 1)     # lines of all versions
SEARCH: Final          = Cost(12, 1 / 2)  # comparisons, for a common subsequence
SHORT_SEARCH: Final    = Cost(10_000, 10)  # elements; what a search among them may take
HUNKS: Final           = Cost(0, 20)      # hunks, for each two sides
NUMBERING: Final       = Cost(1, 1 / 25)  # bytes of an element

# Moves and checks
SIGHTING: Final        = Cost(0, 3)       # values in which a moved one is looked for
PART: Final            = Cost(45, 1)      # inputs, for each part that is opened, and its memory
SCOPE: Final           = Cost(50, 1)      # inputs, for each container that is checked
SUSPECT: Final         = Cost(4, 0)       # a value that may be a dangling reference
BREACH: Final          = Cost(150, 20)    # steps of its path
VIEW: Final            = Cost(150, 1 / 80)  # bytes of all inputs, for each trial result

# Histories
SCAN: Final            = Cost(0, 1 / 2)   # versions looked through
RANKING: Final         = Cost(0, 1 / 32)  # versions, squared
VERSION: Final         = Cost(10, 1)      # counters of its clock
LEVEL: Final           = Cost(2, 1)       # values at one depth of a document
BYTES: Final           = Cost(0, 1 / 64)  # bytes of a fingerprint
DECISIONS: Final       = Cost(0, 20)      # nodes of a step's tree
COPIES: Final          = Cost(0, 5)       # inputs, for each part that is reopened

# Pointers
ID_COLUMN: Final       = Cost(10, 1 / 2)  # elements of an array, for each member searched by
ID_SCAN: Final         = Cost(0, 1 / 32)  # ids passed, on the way to one that has shifted
ID_SHIFT: Final        = Cost(0, 0.001)   # ids after one that is added or removed

# Writing
LAYOUT: Final          = Cost(35, 10)     # children of a container
EDITED: Final          = Cost(20, 0)      # a container that a patch opens
DIFFERING_ARRAY: Final = Cost(25, 0)      # in a diff
# fmt: on
