epitome split examples/patients.csv --parts 80,20 -o labels.csv
epitome score examples/patients.csv labels.csv

epitome split examples/visits.csv --folds 5 --group patient --stratify outcome -o folds.csv

epitome split examples/patients.csv --parts 80,20 --columns site,sex,age -o labels.csv
epitome split examples/patients.csv --parts 80,20 --columns site,sex,age -o labels.csv \
    --keep-duplicates-together

head -n 201 examples/patients.csv > first.csv
epitome split first.csv --parts 1,1 -o arms.csv
epitome split examples/patients.csv --extend arms.csv -o all-arms.csv
head -n 201 all-arms.csv | cmp - arms.csv

epitome split examples/patients.csv --parts 70,15,15 --write-parts parts -o parts/labels.csv
wc -l parts/part-0.csv parts/part-1.csv parts/part-2.csv

epitome split examples/patients.csv --parts 80,20 -o labels.csv
epitome score examples/patients.csv labels.csv --measures energy_ratio,mean_gap

epitome score examples/patients.csv examples/patients.csv --label-column site
