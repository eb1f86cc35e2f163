# Does the randomisation test keep its level after a balanced allocation, and how much narrower is
# its interval? Each repeat draws a cohort from a real table, and allocates it 100 times.
#
# The tables are public, and not part of this repository. Point the paths at your copies:
#   abalone, winequality-white   the UCI Machine Learning Repository
#   concrete                     the R package modeldata
#   diamonds                     the R package ggplot2
#   chem97                       the R package mlmRev (Chem97)
workload: trial
seed: 1
repeats: 4
instances:
  - files: ../../../shared/data/tables/abalone.data
    outcome: "9"
    n: &sizes [24, 100, 1000]
  - files: ../../../shared/data/tables/winequality-white.csv
    outcome: quality
    n: *sizes
  - files: ../../../shared/data/tables/concrete.csv
    outcome: compressive_strength
    n: *sizes
  - files: ../../../shared/data/tables/diamonds.csv
    outcome: price
    n: *sizes
  - files: ../../../shared/data/tables/chem97.csv
    outcome: score
    ignore: [lea, school, student]
    n: *sizes
parts: [[1, 1], [2, 1, 1]]
methods:
  - name: fair
  - name: rerandomisation
  - name: t-test
  - name: regression
  - name: fair-then-t-test
