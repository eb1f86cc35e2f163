# Every key of the workload, an anchor and a merge key.
workload: synthetic
repeats: 1_0
common: &common {scale: [1, 2], failures: 0}
instances: {cost: 1e-6, files: [examples/permutations.txt]}
methods:
  - {<<: *common, name: spin}
  - sleep
