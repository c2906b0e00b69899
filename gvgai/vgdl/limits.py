"""The most that a game or a level may ask for. The engine sizes its numbers by these."""

FILE_BYTES = 2_000_000
LINES = 10_000  # of a game, not counting comments and empty lines
LINE_LENGTH = 2_000  # of a game, not counting its comment
NESTING = 32
TYPES = 1_000
RULE_ENTRIES = 2_000  # a rule counts once for each partner and each `repeat`
LIST_ITEMS = 64
RESOURCES = 128  # with the pullWithIt rules: every sprite keeps a number for each
TERMINATIONS = 1_000
SPACE_POINTS = 100_000  # of all GameSpace parameters together
PLAYERS = 2
COUNTERS = 64
SQUARE_SIZE = 1_000
LEVEL_SIDE = 1_000
LEVEL_CELLS = 250_000
LEVEL_SPRITES = 500_000
INTEGER = 2**31 - 1
MESSAGES = 100  # errors, and likewise warnings, reported for one file
