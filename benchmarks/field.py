"""The table of docs/controllers.md, from the results of `gvgai compete field`.

python benchmarks/field.py results/field/episodes.csv
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

from gvgai.competition.ranking import wilson_interval
from gvgai.sets import set_members

BUNDLED = ("training", "validation", "test")
OFFICIAL = ("cig2014-training", "cig2014-validation", "cig2014-test")
# Percentages won on the three 2014 sets: Perez et al. 2016, and for IW(1) Soemers et al. 2016.
PUBLISHED = {
    "olets": "80, 48, 51",
    "jinjerry": "66, 28, 43",
    "mcts": "54, 22, 32",
    "qlearner": "18, 12, 25",
    "astar": "30, 12, 17",
    "ga": "38, 12, 15",
    "random": "10, 8, 16",
    "onestep": "18, 12, 10",
    "iw": "56, 47, 31",
}


def share(wins: list[bool]) -> str:
    return f"{100 * sum(wins) / len(wins):.0f}"


def with_interval(wins: list[bool]) -> str:
    low, high = wilson_interval(sum(wins), len(wins))
    return f"{share(wins)} ({100 * low:.0f}-{100 * high:.0f})"


def main() -> None:
    set_of = {game: name for name in BUNDLED + OFFICIAL for game in set_members(name)}
    wins: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    with Path(sys.argv[1]).open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            wins[row["controller"]][set_of[row["game"]]].append(row["outcome"] == "WIN")
    print("| Controller | Bundled sets | All 30 | 2014 sets | All 30 | Published for the 2014 sets |")
    print("| --- |" + " --: |" * 5)
    for name, by_set in sorted(wins.items(), key=lambda item: -sum(map(sum, item[1].values()))):
        cells = [f"`{name}`"]
        for group in (BUNDLED, OFFICIAL):
            cells.append(", ".join(share(by_set[each]) for each in group))
            cells.append(with_interval([won for each in group for won in by_set[each]]))
        print("| " + " | ".join([*cells, PUBLISHED.get(name, "")]) + " |")


if __name__ == "__main__":
    main()
