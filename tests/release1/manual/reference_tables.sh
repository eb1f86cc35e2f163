printf 'Prices, by day\n\nday;price\n01/02/2024;1.250,50\n02/02/2024;980\n05/02/2024;n/a\n' > prices.csv
epitome split prices.csv --parts 2,1 --dates day-first
