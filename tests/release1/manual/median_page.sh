epitome median examples/permutations.txt
epitome median examples/alignments/systems -o merged.rdf

epitome median examples/alignments/systems --min-votes 2 \
    --reference examples/alignments/reference.rdf -o merged.sssom.tsv

epitome median examples/rankings/tasting.soc --distance kendall -o consensus.soc
tail -n 1 consensus.soc

epitome median examples/graphs/matchings --distance attribute \
    --attributes examples/graphs/attributes.csv
epitome median examples/graphs/matchings --distance structure --lambda 2 \
    --source-graph examples/graphs/source.graphml --target-graph examples/graphs/target.tsv
