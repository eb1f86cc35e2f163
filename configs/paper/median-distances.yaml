# Medians of graph matchers' outputs under the other distances, by SOD, run time and agreement with
# the true matching. median-graphs.yaml has the distance graph.
workload: median
seed: 1
repeats: 100
instances:
  generator: graphs
  n: [20, 60]
  m: [4, 12]
  noise: [0.2, 0.4]
methods:
  - name: set-median
    distance: [hamming, footrule, kendall, attribute, structure]
  - name: minimisation
    distance: [hamming, footrule, attribute]
  - name: evolutionary
    variant: [paper, default]
    distance: [hamming, footrule, kendall, attribute, structure]
  - name: evolutionary
    variant: default
    distance: structure
    lambda: 0.1
measures: [agreement, optimal]
