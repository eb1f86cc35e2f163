workload: split
repeats: 10
instances: {files: ../patients.csv, stratify: site}
folds: 5
methods:
  - name: fair
  - name: stratified-k-fold
    python: folds.py:stratified
