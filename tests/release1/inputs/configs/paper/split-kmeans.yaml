# HMP against K-means with K = N/2, where the row nearest each prototype goes to the first half.
workload: split
seed: 1
repeats: 20
instances:
  generator: [gaussian, uniform]
  n: [1000, 4000]
  dimension: [2, 8, 32]
parts: [50, 50]
methods:
  - name: hmp
  - name: kmeans-pairs
  - name: random
measures: [energy_ratio, hausdorff, kl]
