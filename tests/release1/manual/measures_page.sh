epitome split examples/patients.csv --folds 3 --method hmp -o folds.csv
epitome score examples/patients.csv folds.csv --measures energy_ratio,hausdorff,kl

epitome split examples/patients.csv --parts 50,50 --method matching --seed 1 -o arms.csv
