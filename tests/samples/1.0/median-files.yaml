workload: median
seed: 4
repeats: 4
instances:
  - files: [../examples/alignments/systems]
    reference: ../examples/alignments/reference.rdf
  - files: [../examples/permutations.txt, ../examples/rankings/tasting.soc]
  - files: [../examples/graphs/matchings]
    weights: [2, 1, 1, 1]
    attributes: ../examples/graphs/attributes.csv
    source_graph: ../examples/graphs/source.graphml
    target_graph: ../examples/graphs/target.tsv
methods:
  - name: minimisation
  - {name: evolutionary, iterations: 100}
measures: [f1]
