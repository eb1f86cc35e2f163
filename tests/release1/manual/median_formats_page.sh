epitome median examples/alignments/systems -o merged.csv
epitome median merged.csv --format rdf

printf 'judge,wine,rank\nAnn,red,1\nAnn,white,2\nBob,red,2\nBob,white,1\nCy,red,2\nCy,white,1\n' > long.csv
epitome median long.csv --distance kendall
