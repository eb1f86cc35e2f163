epitome run configs/smoke/median.yaml -o median.h5
epitome-report median.h5 -o median.html --figures figures

epitome split examples/patients.csv --folds 3 -o labels.csv
epitome-report examples/patients.csv labels.csv -o split.html
