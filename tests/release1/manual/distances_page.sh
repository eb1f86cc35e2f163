epitome median examples/rankings/tasting.soc --distance kendall
epitome median examples/graphs/matchings --distance structure --lambda 0.5 --time-limit 10 \
    --source-graph examples/graphs/source.graphml --target-graph examples/graphs/target.tsv
