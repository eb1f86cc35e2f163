# The experiment of Moreno-García, Serratosa and Cortés (2016), figures 4 and 5: 44,100 trials.
workload: median
seed: 1
repeats: 100
instances:
  generator: uniform
  n: [5, 10, 30]
  m: {from: 2, to: 50}
methods:
  - name: minimisation
  - name: evolutionary
    variant: paper
    iterations: [1, 2]
