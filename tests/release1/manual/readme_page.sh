epitome median examples/alignments/systems --min-votes 2 -o merged.rdf
epitome median examples/rankings/tasting.soc --distance kendall
epitome split examples/patients.csv --parts 80,20 -o labels.csv
epitome score examples/patients.csv labels.csv
epitome run configs/smoke/median.yaml -o median.h5
epitome-report median.h5 -o report.html
