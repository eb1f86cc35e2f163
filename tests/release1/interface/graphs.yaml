# The keys of the median workload that need attributes and graphs.
workload: median
instances:
  - {generator: graphs, n: 6, m: 3, noise: 0.2, edge_noise: 0.2, degree: 2, dimension: 2}
  - files: [examples/graphs/matchings]
    reference: examples/graphs/matchings/first.tsv
    weights: [2, 1, 1, 1]
    attributes: examples/graphs/attributes.csv
    source_graph: examples/graphs/source.graphml
    target_graph: examples/graphs/target.tsv
    allow_unknown: true
    base: 1
methods:
  - {name: minimisation, distance: attribute, unmatched_cost: 1000}
  - {name: evolutionary, distance: structure, lambda: 0.5, iterations: 1}
