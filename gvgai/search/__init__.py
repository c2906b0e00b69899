"""Building blocks for search, and a solver made of them. See docs/champion.md."""

from gvgai.search.distances import UNREACHABLE, path_distances
from gvgai.search.explorer import Explorer, Style, Taste
from gvgai.search.features import Summary, cell_at, list_atoms, summarize
from gvgai.search.pacing import is_due, new_pace
from gvgai.search.probes import Manner, probe, restless_types
from gvgai.search.rollouts import Trial, risk, sample, try_plan
from gvgai.search.solver import Solution, attempts, solve
from gvgai.search.tables import clear, combine, new_table, tally

__all__ = [
    "UNREACHABLE",
    "Explorer",
    "Manner",
    "Solution",
    "Style",
    "Summary",
    "Taste",
    "Trial",
    "attempts",
    "cell_at",
    "clear",
    "combine",
    "is_due",
    "list_atoms",
    "new_pace",
    "new_table",
    "path_distances",
    "probe",
    "restless_types",
    "risk",
    "sample",
    "solve",
    "summarize",
    "tally",
    "try_plan",
]
