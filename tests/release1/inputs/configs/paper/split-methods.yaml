# Every method under every measure, on Gaussian data.
# The parts are halves, which is all that matching can make.
workload: split
seed: 1
repeats: 20
instances:
  generator: gaussian
  n: 600
  dimension: [2, 8, 32]
parts: [50, 50]
methods:
  - name: refined
  - name: hmp
  - name: random
  - name: kmeans-strata
  - name: kmeans-pairs
  - name: accept-reject
  - name: local-search
  - name: matching
measures: [energy_ratio, mean_gap, hausdorff, hmp_divergence, kl, jensen_shannon, renyi,
           bhattacharyya, energy_test, friedman_rafsky]
