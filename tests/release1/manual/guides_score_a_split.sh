epitome split examples/patients.csv --parts 80,20 -o labels.csv 2> summary.txt
epitome score examples/patients.csv labels.csv --measures energy_ratio,mean_gap

epitome score examples/patients.csv examples/patients.csv --label-column site \
    --measures energy_ratio,energy_test 2>&1 | tail -n 4
