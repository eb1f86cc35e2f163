"""Makes the reports that the tests look at, in the current folder."""

from pathlib import Path

import numpy as np
import pandas as pd
from harness import BUILD, call, epitome

HOSTILE = "</text></svg><script>document.title='run'</script> $\\x$ & <b>"

MEDIAN_CONFIG = """
workload: median
seed: 1
repeats: 6
instances: {generator: uniform, n: [5, 8], m: [2, 3, 4, 6]}
methods:
  - name: minimisation
  - {name: evolutionary, variant: paper, iterations: [1, 2]}
"""


def report(*arguments, **options):
    return call(BUILD / "bin" / "epitome-report", *arguments, **options)


def results_of(config, *flags, status=0):
    Path("config.yaml").write_text(config)
    epitome("run", "config.yaml", "-o", "results.h5", *flags, status=status)
    return "results.h5"


def hostile_split():
    """A table with markup and a broken formula in a column's name and in a level."""
    generator = np.random.default_rng(0)
    kinds = generator.choice(["<img src=x>", "$_{$", "_plain"], 60)
    pd.DataFrame({HOSTILE: generator.normal(size=60), "kind": kinds}).to_csv("t.csv", index=False)
    epitome("split", "t.csv", "--folds", 2, "-o", "labels.csv")
    return "t.csv", "labels.csv"
