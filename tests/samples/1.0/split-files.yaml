workload: split
seed: 6
repeats: 4
instances:
  - {files: [../examples/patients.csv], n: 150, ignore: [enrolled]}
  - {files: [../examples/patients.csv], stratify: site}
  - {files: [../examples/visits.csv], group: patient}
folds: 3
methods: [{name: refined, effort: 2}, hmp]
measures: [energy_ratio, size_error]
