epitome consensus examples/alignments/systems -o merged.rdf
epitome median examples/rankings/tasting.soc --distance kendall
epitome split examples/patients.csv --parts 80,20 --target systolic -o labels.csv
epitome score examples/patients.csv labels.csv
epitome run configs/smoke/median.yaml -o median.h5
epitome-report median.h5 -o report.html
