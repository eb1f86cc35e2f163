cat > arms.yaml <<'END'
workload: split
seed: 1
repeats: 5
instances:
  files: [examples/patients.csv]
  stratify: site
folds: [2, 5]
methods:
  - name: refined
    effort: [1, 3]
  - name: random
measures: [energy_ratio, mean_gap]
END
epitome run arms.yaml -o arms.h5
