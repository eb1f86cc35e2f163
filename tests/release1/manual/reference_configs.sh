epitome run examples/trial.yaml --set repeats=10
