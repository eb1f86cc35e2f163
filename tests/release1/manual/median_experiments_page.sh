cat > noisy.yaml <<'END'
workload: median
seed: 1
repeats: 5
instances:
  generator: noisy
  n: 12
  m: [3, 9]
  noise: 0.7
distance: [hamming, kendall]
methods:
  - name: minimisation
  - name: set-median
  - name: evolutionary
    variant: [default, paper]
measures: [agreement]
END
epitome run noisy.yaml -o noisy.h5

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
