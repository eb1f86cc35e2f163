printf '%s\n' BRCA1 ATM CHEK2 PALB2 > lyon.txt
printf '%s\n' ATM BRCA1 PALB2 > oslo.txt
printf '%s\n' BRCA1 CHEK2 ATM RAD51 > pune.txt
epitome median lyon.txt oslo.txt pune.txt --as orderings -o genes.tsv

cat > wines.csv <<'END'
wine,Ann,Bob,Cy
red,9,8,
white,7,7,6
rose,7,7,5
port,,9,8
END
epitome median wines.csv --as scores --by column --unranked ignore --ties -o wines.tsv

epitome median examples/rankings/tasting.soc --distance kendall -o consensus.soc 2> summary.txt
tail -n 1 consensus.soc
