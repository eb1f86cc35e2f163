epitome split examples/patients.csv --parts 50,50 --method matching --seed 1 -o arms.csv
