# Three methods on small random tables. It takes about a second.
workload: split
seed: 1
repeats: 5
instances:
  generator: gaussian
  n: 500
  dimension: [2, 8]
parts: [[50, 50], [80, 20]]
methods:
  - name: refined
  - name: hmp
  - name: random
measures: [energy_ratio, mean_gap, hausdorff]
