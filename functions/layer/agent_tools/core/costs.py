"""What each kind of work costs, in steps of about a microsecond.

Code pays for work before it starts, by the size of that work, as in
`effort.spend(costs.SEQUENCE + costs.ELEMENT * elements)`. Looking at one key, line or input is one
step, and has no name here. Work that the size of a request bounds anyway is free. `make stress`
tests these figures with the costliest requests.
"""

# Merging
BUILT = 20  # the memory of a built container, which leaves less for the checks
CONFLICT = 30
TRIAL_OF_ADVICE = 20
NEW_OBJECT = 40
EQUAL_ARRAYS = 60
RULE_PATH = 8  # a value that is passed, to see whether a rule matches any

# Matching
SEQUENCE = 150
ELEMENT = 5  # an element of any version of a sequence
TEXT = 100
HUNK = 20  # for each two sides
NUMBERED_BYTE = 1 / 25  # a byte of an element that a side touched

# Searching for a common subsequence
SEARCH = 12
COMPARISON = 1 / 2
SHORT_SEARCH = 10_000  # what a search among the elements of a merge may take
SEARCHED_ELEMENT = 10  # what each of those elements adds to that
LONGEST_SEARCH = 1_500_000  # the most for any search, whose memory grows with its steps

# Moves and checks
SIGHTING = 3  # a value in which a moved one is looked for
PART = 45  # a part that is opened, and its memory
SCOPE = 50  # a container that is checked
SUSPECT = 4  # a value that may be a dangling reference
BREACH = 150
BREACH_LEVEL = 20  # a name or an index in the path of a breach
VIEW = 150  # a trial result
VIEWED_BYTE = 1 / 80  # a byte of any input, for each trial result

# Histories
SCAN = 1 / 2  # a version that is looked at
RANKING = 1 / 32  # a pair of versions
VERSION = 10
LEVEL = 2  # one depth of a document
BYTE = 1 / 64  # a byte of a fingerprint
DECISION = 20  # a node of a step's tree
COPY = 5  # one input's version of a part that is reopened

# Pointers
ID_COLUMN = 10  # an array, for each member that it is searched by
ID = 1 / 2  # an element of that array
ID_SCAN = 1 / 32  # an id that is passed, on the way to one that has shifted
ID_SHIFT = 0.001  # an id after one that is added or removed

# Writing
LAYOUT = 35  # a container that is laid out
LAID_OUT_CHILD = 10
EDITED = 20  # a container that a patch opens
DIFFERING_ARRAY = 25  # in a diff
