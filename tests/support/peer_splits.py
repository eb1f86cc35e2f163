"""The real tables, and how other methods split them."""

import csv
from dataclasses import dataclass
from pathlib import Path

from harness import SHARED, summary

TABLES = SHARED / "data" / "tables"
SMALLEST = ("iris", "faithful", "penguins", "concrete")


@dataclass(frozen=True)
class PeerResult:
    name: str
    task: str  # "80,20" or "5 folds"
    energy_ratio: float
    mean_gap: float

    @property
    def table(self) -> Path:
        return next(TABLES.glob(f"{self.name}.*"))

    def split(self, labels, *options):
        """Do the same task, and return the command's summary."""
        count, _, folds = self.task.partition(" ")
        task = ["--folds" if folds else "--parts", count]
        options += () if "--method" in options else ("--method", "fair")
        # The peers part copies too.
        return summary("split", self.table, *task, "--copies", "free", "-o", labels, *options)


def results_of(peer):
    """The rows of peers.csv whose method's name starts with `peer`."""
    with (TABLES / "peers.csv").open(newline="") as file:
        return [
            PeerResult(
                row["table"], row["task"], float(row["energy_ratio"]), float(row["mean_gap"])
            )
            for row in csv.DictReader(file)
            if row["peer"].startswith(peer)
        ]
