# Every method under every measure, on real tables.
# Each repeat draws its own rows from the larger tables, since matching cannot take them whole.
#
# The tables are public, and not part of this repository. Point the paths at your copies:
#   faithful                     R's datasets package
#   penguins, concrete, credit   the R package modeldata (credit_data)
#   letter, shuttle              the R package mlbench (LetterRecognition, Shuttle)
#   diamonds                     the R package ggplot2
#   winequality-white            the UCI Machine Learning Repository (Wine Quality)
workload: split
seed: 1
repeats: 10
instances:
  - files:
      - ../../../shared/data/tables/faithful.csv
      - ../../../shared/data/tables/penguins.csv
  - n: 600
    files:
      - ../../../shared/data/tables/concrete.csv
      - ../../../shared/data/tables/credit.csv
      - ../../../shared/data/tables/winequality-white.csv
      - ../../../shared/data/tables/letter.csv
      - ../../../shared/data/tables/diamonds.csv
      - ../../../shared/data/tables/shuttle.csv
parts: [50, 50]
copies: free  # as in the paper
methods:
  - name: refined
  - name: hmp
  - name: random
  - name: kmeans-strata
  - name: kmeans-pairs
  - name: accept-reject
  - name: local-search
  - name: matching
measures: [energy_ratio, mean_gap, hausdorff, hmp_divergence, kl, jensen_shannon, renyi,
           bhattacharyya, energy_test, friedman_rafsky]
