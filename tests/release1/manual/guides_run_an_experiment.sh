cat > small.yaml <<'END'
workload: median
seed: 1
repeats: 5
instances:
  generator: uniform
  n: 10
  m: [3, 12]
methods:
  - name: minimisation
  - name: evolutionary
    variant: paper
    iterations: [1, 2]
END
epitome run small.yaml -o small.h5

epitome run small.yaml -o small.h5 --set repeats=8

cat > files.yaml <<'END'
workload: median
instances:
  files: [examples/alignments/systems]
  reference: examples/alignments/reference.rdf
methods:
  - name: set-median
  - name: minimisation
    min_votes: [1, 2, 3]
measures: [f1]
END
epitome run files.yaml -o files.h5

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
