# The run that left version1.h5 and version1.h5.journal, stopped during its first long task.
# Never make those two again: they stand for files that users have stored.
workload: synthetic
seed: 7
repeats: 3
instances:
  files: [version1.txt]
  cost: [0, 3000]
methods:
  - name: sleep
    scale: [1, 2]
