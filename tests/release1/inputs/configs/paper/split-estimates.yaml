# How well does a test set estimate a model's error on new rows?
# Each repeat generates 1,000 rows, splits them 80/20, and trains three models on the larger part.
# A miss is a model's error on the smaller part, less its error on 2,500 fresh rows: its mean is
# the split's bias, and its standard deviation is the split's noise.
workload: split
seed: 1
repeats: 100
instances:
  generator: [regression, classification]
  n: 1000
  dimension: 8
parts: [80, 20]
methods:
  - name: holdout
  - name: fair
  - name: refined
  - name: hmp
  - name: random
measures: [knn_miss, linear_miss, tree_miss]
