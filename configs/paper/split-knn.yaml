# The HMP paper's motive: how much does the error that a validation part estimates vary?
# Each repeat draws 1,000 rows, splits them, and tests a 5-NN model on the smaller part.
# knn_error_gap is that error less the leave-one-out error of the same 1,000 rows: its mean is the
# split's bias, and its standard deviation is the split's noise. The splitter sees the target's
# column, unless `ignore` hides it.
#
# The tables are public, and not part of this repository. Point the paths at your copies:
#   concrete, credit    the R package modeldata (credit_data)
#   letter              the R package mlbench (LetterRecognition)
#   diamonds            the R package ggplot2
workload: split
seed: 1
repeats: 50
instances:
  - files: ../../../shared/data/tables/concrete.csv
    n: 1000
    target: compressive_strength
    ignore: [[], [compressive_strength]]
  - files: ../../../shared/data/tables/credit.csv
    n: 1000
    target: Status
    ignore: [[], [Status]]
  - files: ../../../shared/data/tables/letter.csv
    n: 1000
    target: lettr
    ignore: [[], [lettr]]
  - files: ../../../shared/data/tables/diamonds.csv
    n: 1000
    target: price
    ignore: [[], [price]]
parts: [80, 20]
copies: free  # as in the paper
neighbours: 5
methods:
  - name: refined
  - name: hmp
  - name: random
measures: [knn_error, knn_error_gap]
