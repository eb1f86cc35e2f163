epitome split examples/patients.csv --parts train=80,test=20 --target systolic -o labels.csv
