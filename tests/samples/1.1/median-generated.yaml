workload: median
seed: 3
repeats: 4
keep: true
instances:
  - {generator: uniform, n: 40, m: 5}
  - {generator: noisy, n: 40, m: 5, noise: 0.6}
  - {generator: graphs, n: 30, m: 4}
methods:
  - name: minimisation
  - {name: evolutionary, variant: [default, paper], iterations: 20}
measures: [agreement]
