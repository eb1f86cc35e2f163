# HMP against random splits, on Gaussian data of growing dimension.
# After Aupetit, "Nearly homogeneous multi-partitioning with a deterministic generator" (2009).
# The sizes and dimensions are ours.
workload: split
seed: 1
repeats: 50
instances:
  generator: gaussian
  n: 1000
  dimension: [1, 2, 4, 8, 16, 32, 64]
parts: [[50, 50], [80, 20]]
methods:
  - name: hmp
  - name: random
measures: [energy_ratio, mean_gap, hausdorff, hmp_divergence, kl]
