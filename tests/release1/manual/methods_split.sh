epitome split examples/patients.csv --parts 50,50 --effort 6 -o arms.csv
