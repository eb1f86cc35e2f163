# The future work of Moreno-García, Serratosa and Cortés (2016): Minimisation and Evolutionary under
# a distance that uses both graphs' attributes and local structure, by accuracy and time. Beside
# them stand the Hamming median and each single matcher.
workload: median
seed: 1
repeats: 50
instances:
  generator: graphs
  n: [20, 60]
  m: [4, 12]
  noise: [0.2, 0.4]
  edge_noise: [0.1, 0.5]
methods:
  - {name: minimisation, distance: [hamming, graph]}
  - {name: evolutionary, variant: [paper, default], distance: graph}
  - each-input
measures: [agreement]
