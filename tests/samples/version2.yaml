# The run that left version2.h5 and version2.h5.journal, with one failed task and two skipped ones.
# Never make those two again: they stand for files that users have stored.
workload: median
seed: 7
keep: true
skip_unfit: true
instances:
  - files: version2-*.txt
  - {generator: uniform, n: 4, m: 3}
methods:
  - {name: evolutionary, iterations: 2}
  - {name: minimisation, distance: footrule}
  - {name: nth, python: "version2.py:nth", options: {k: 1}}
