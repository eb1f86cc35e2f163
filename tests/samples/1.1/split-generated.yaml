workload: split
seed: 5
repeats: 4
keep: true
instances:
  - {generator: [gaussian, uniform], n: 200, dimension: 3}
  - {generator: mixture, n: 200, dimension: 2, clusters: 3}
parts: [70, 30]
methods: [{name: refined, effort: 2}, fair, hmp, random]
