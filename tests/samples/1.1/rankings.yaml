workload: median
seed: 4
repeats: 4
instances:
  files: [../examples/rankings/tasting.soc]
methods: [minimisation, set-median]
