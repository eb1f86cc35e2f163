workload: trial
seed: 7
repeats: 4
instances: {files: ../examples/patients.csv, outcome: systolic, n: [60, 120]}
parts: [[1, 1]]
methods: [fair, t-test, regression]
