# How well do 200 rows estimate the mean of a column that the sampler never saw?
#
# The tables are public, and not part of this repository. Point the paths at your copies:
#   abalone, winequality-white   the UCI Machine Learning Repository
#   concrete                     the R package modeldata
workload: sample
seed: 1
repeats: 300
instances:
  - {files: ../../../shared/data/tables/abalone.data, outcome: "9"}
  - {files: ../../../shared/data/tables/winequality-white.csv, outcome: quality}
  - {files: ../../../shared/data/tables/concrete.csv, outcome: compressive_strength}
rows: 200
methods: [fair, hmp, random]
