# Does `effect` keep its level after `allocate`, and is its interval narrower than a
# regression's? Each repeat draws a cohort from a real table, and allocates it 100 times.
#
# The tables are public, and not part of this repository. Point the paths at your copies:
#   abalone    the UCI Machine Learning Repository
#   concrete   the R package modeldata
#   chem97     the R package mlmRev (Chem97)
workload: trial
seed: 1
repeats: 5
instances:
  - files: ../../../shared/data/tables/abalone.data
    outcome: "9"
    n: &sizes [24, 100]
  - files: ../../../shared/data/tables/concrete.csv
    outcome: compressive_strength
    n: *sizes
  - files: ../../../shared/data/tables/chem97.csv
    outcome: score
    ignore: [lea, school, student]
    n: *sizes
parts: [[1, 1], [2, 1, 1]]
draws: 199
methods:
  - name: allocate
  - name: enrolment
  - name: regression
