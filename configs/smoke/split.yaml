# The default methods of split and allocate, and their rivals, on small random tables.
workload: split
seed: 1
repeats: 5
instances:
  generator: gaussian
  n: 500
  dimension: [2, 8]
parts: [[50, 50], [80, 20]]
methods:
  - name: holdout
  - name: fair
  - name: refined
  - name: hmp
  - name: random
measures: [energy_ratio, mean_gap, hausdorff]
