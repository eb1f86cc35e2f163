head -n 201 examples/patients.csv > first.csv
epitome split first.csv --parts 1,1 -o arms.csv 2> summary.txt
epitome split examples/patients.csv --extend arms.csv -o all-arms.csv
head -n 201 all-arms.csv | cmp - arms.csv && echo "no old row moved"

head -n 202 examples/patients.csv > next.csv
epitome split next.csv --parts 1,1 --extend arms.csv --slack 2 --seed random -o next-arms.csv 2> summary.txt
