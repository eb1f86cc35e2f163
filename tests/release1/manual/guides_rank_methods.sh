cat > study.yaml <<'END'
workload: median
repeats: 3
instances: {generator: noisy, n: [10, 20, 40], m: [3, 5, 9, 15], noise: 0.7}
methods:
  - minimisation
  - set-median
  - {name: evolutionary, variant: paper}
END
epitome run study.yaml -o study.h5 2> run.log
epitome-report study.h5 -o study.html --rank gap --tables paper --figures paper \
    --rename minimisation Exact --rename 'evolutionary, variant = paper' Evolutionary
cat paper/ranking_gap.tex

cut -d, -f1-5,7,8 paper/pairs_gap.csv
