"""Building blocks for search, and a solver made of them. See docs/champion.md."""

from gvgai.search.explorer import Explorer, Style, Taste
from gvgai.search.features import Summary, cell_at, list_atoms, summarize
from gvgai.search.probes import restless_types
from gvgai.search.solver import Solution, solve
from gvgai.search.tables import clear, combine, new_table, tally

__all__ = [
    "Explorer",
    "Solution",
    "Style",
    "Summary",
    "Taste",
    "cell_at",
    "clear",
    "combine",
    "list_atoms",
    "new_table",
    "restless_types",
    "solve",
    "summarize",
    "tally",
]
