epitome split examples/patients.csv --parts 80,20 -o labels.csv
head -n 4 labels.csv

epitome split examples/visits.csv --folds 5 --group patient --stratify outcome -o folds.csv

epitome split examples/patients.csv --parts 70,15,15 --write-parts parts -o parts/labels.csv 2> summary.txt
wc -l parts/part-*.csv

epitome split examples/patients.csv --parts 80,20 --columns site,sex,age -o labels.csv 2>&1 | tail -n 2
epitome split examples/patients.csv --parts 80,20 --columns site,sex,age -o labels.csv \
    --keep-duplicates-together 2>&1 | tail -n 2
