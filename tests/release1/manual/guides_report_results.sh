epitome run configs/smoke/median.yaml -o median.h5 2> run.log
epitome-report median.h5 -o median.html --figures figures
ls figures/gap.*

epitome split examples/patients.csv --folds 3 -o labels.csv 2> summary.txt
epitome-report examples/patients.csv labels.csv -o split.html
