epitome consensus examples/alignments/systems \
    --reference examples/alignments/reference.rdf -o merged.tsv
cut -f 1-5 merged.tsv | sed 's|http://example.org/||g'

epitome consensus examples/alignments/systems --review 5 --queue queue.csv -o merged.tsv 2> summary.txt
sed -E '1b; /^[^,]*#(Genre|Magazine|Reader|Review),[^,]*#(Category|Periodical|Customer|Rating),/{s/$/yes/;b}; s/$/no/' \
    queue.csv > first.csv
cut -d , -f 1-3,8 first.csv | sed 's|http://example.org/||g'
epitome consensus examples/alignments/systems --verdicts first.csv \
    --reference examples/alignments/reference.rdf -o merged.tsv 2>&1 | grep -E '^(  input|  consensus|Verdicts) '

epitome consensus examples/alignments/systems --family 'words=*.rdf' -o merged.tsv 2>&1 | grep Family

epitome consensus examples/alignments/systems --all -o all.tsv 2> summary.txt
epitome-report all.tsv -o consensus.html
