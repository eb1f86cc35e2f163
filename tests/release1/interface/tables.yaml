# The keys of the split workload that need a table.
workload: split
instances:
  - files: [examples/patients.csv]
    n: 100
    target: systolic
    stratify: site
    columns: [site, sex, age, weight, systolic]
    categorical: [site]
    missing: ["-999"]
    weights: [age=2]
    no_header: false
    skip: 0
    skip_footer: 0
    separator: ","
    decimal: point
    dates: day-first
  - {files: [examples/visits.csv], group: patient, target: outcome, ignore: [outcome]}
  - {files: [examples/patients.csv], target: sex, extend: stored/first-200.csv}
methods:
  - {name: hmp, folds: 2, neighbours: 3}
measures: [knn_error, knn_error_gap]
