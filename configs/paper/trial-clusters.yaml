# trial.yaml for clusters: each repeat draws 20 schools, and allocates them whole 100 times.
# The table is Chem97 of the R package mlmRev. Point the path at your copy.
workload: trial
seed: 1
repeats: 60
instances:
  - files: ../../../shared/data/tables/chem97.csv
    outcome: score
    ignore: [lea, student]
    group: school
    clusters: 20
parts: [[1, 1], [1, 1, 1], [2, 1, 1]]
draws: 199
methods:
  - name: allocate
  - name: regression
