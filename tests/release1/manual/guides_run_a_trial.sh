epitome split examples/patients.csv --parts placebo=2,low=1,high=1 --id id --stratify site \
    --seed 2024 -o arms.csv --record design.json 2> summary.txt
head -n 4 arms.csv

paste -d, examples/patients.csv arms.csv | awk -F, -v OFS=, '{
    after = $8 - 2 * ($10 == "low") - 5 * ($10 == "high") + NR * 37 % 11 - 5
    print $1, $2, $3, $4, $5, $6, $7, $8, NR == 1 ? "after" : after }' > results.csv
epitome effect results.csv arms.csv --outcome after --record design.json
