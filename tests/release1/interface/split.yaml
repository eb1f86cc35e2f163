# Every generator, method and measure of the workload.
workload: split
instances:
  - {generator: [gaussian, uniform], n: 40, dimension: 2}
  - {generator: mixture, n: 40, dimension: 2, clusters: 2}
parts: [50, 50]
exact: true
standard_errors: true
methods:
  - {name: refined, effort: 1, split_seed: 4, keep_duplicates_together: true}
  - hmp
  - random
  - kmeans-strata
  - kmeans-pairs
  - accept-reject
  - local-search
  - matching
measures: [energy_ratio, mean_gap, hausdorff, hmp_divergence, kl, jensen_shannon, renyi,
           bhattacharyya, energy_test, friedman_rafsky, size_error, crossing_copies]
