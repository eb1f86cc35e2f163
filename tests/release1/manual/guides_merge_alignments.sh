epitome median examples/alignments/systems --min-votes 2 \
    --reference examples/alignments/reference.rdf -o merged.tsv
cat merged.tsv

epitome median examples/alignments/systems --reference examples/alignments/reference.rdf \
    -o plain.rdf 2>&1 | grep -E '^  (input|median) '
