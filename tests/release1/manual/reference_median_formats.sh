epitome median examples/alignments/systems -o merged.csv
epitome median merged.csv --format rdf

printf 'no,french,english,fit\n1,chat,cat,0.9\n2,chien,cat,0.2\n3,chien,dog,0.8\n' > words.csv
epitome median words.csv --source english --target french --confidence fit

printf 'judge,wine,rank\nAnn,red,1\nAnn,white,2\nBob,red,2\nBob,white,1\nCy,red,2\nCy,white,1\n' > long.csv
epitome median long.csv --distance kendall
