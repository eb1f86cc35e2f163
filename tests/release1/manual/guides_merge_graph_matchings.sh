epitome median examples/graphs/matchings -o merged.tsv
cat merged.tsv

epitome median examples/graphs/matchings --distance attribute \
    --attributes examples/graphs/attributes.csv -o by-attributes.tsv
epitome median examples/graphs/matchings --distance structure --lambda 2 -o by-edges.tsv \
    --source-graph examples/graphs/source.graphml --target-graph examples/graphs/target.tsv
