sed -n '1,3p; 342p; 366p' examples/samples.csv

epitome split examples/samples.csv --parts A=1,B=1,C=1,D=1 --id sample --group pair \
    --blank-groups free --apart specimen --stratify kind -o plates.csv --write-table layout.csv
head -n 3 layout.csv

epitome score examples/samples.csv plates.csv --id sample --group pair --blank-groups free \
    --apart specimen --stratify kind 2> summary.txt | head -n 11

sed 's/B002/B001/' examples/samples.csv > mistyped.csv
epitome split mistyped.csv --folds 4 --id sample --group pair --blank-groups free \
    --apart specimen -o plates.csv 2>&1 | grep warning
