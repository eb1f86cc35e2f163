cat > small.yaml <<'END'
workload: median
seed: 1
repeats: 5
instances:
  generator: uniform
  n: [5, 10]
  m: {from: 2, to: 4}
methods:
  - name: minimisation
  - name: evolutionary
    iterations: [1, 2]
END
epitome run small.yaml --dry-run          # checks it all, and lists the 90 tasks by setting
epitome run small.yaml -o small.h5
epitome run small.yaml -o small.h5 --set repeats=8    # runs only the 54 new tasks
epitome status small.h5

epitome run examples/trial.yaml --set repeats=10
