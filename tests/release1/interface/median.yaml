# Every key, generator, method, distance and measure of the workload, and each way to write an axis.
workload: median
seed: 2
repeats: 1
instances:
  - {generator: uniform, n: {from: 4, to: 8, factor: 2}, m: [{from: 2, to: 3}, 5]}
  - {generator: noisy, n: 6, m: 3, noise: {from: 0.1, to: 0.3, step: 0.2}, unmatched: 0}
  - {files: [examples/rankings/tasting.soc]}
distance: [hamming, hamming-both, footrule, kendall]
methods:
  - name: minimisation
  - name: set-median
  - {name: minimisation-dense, distance: hamming, min_votes: 2}
  - {name: minimisation-hungarian, distance: hamming}
  - name: evolutionary
    variant: [default, paper]
    omega: 2
    iterations: 2
    sod_threshold: 1
    min_gain: 0.5
    time_limit: 60
measures: [agreement, precision, f1, lower_bound, set_median_sod, optimal]
