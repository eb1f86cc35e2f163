# A corner of the median paper's experiment, and the default search. It runs in a second.
workload: median
seed: 1
repeats: 10
instances:
  generator: uniform
  n: [10, 30]
  m: [2, 5, 12, 30]
methods:
  - name: minimisation
  - name: evolutionary
    variant: paper
    iterations: [1, 2]
  - name: evolutionary
