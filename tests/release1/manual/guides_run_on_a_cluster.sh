epitome run examples/trial.yaml --set repeats=10 -o trial.h5 2> run.log
epitome status trial.h5

for i in 0 1 2; do epitome run examples/trial.yaml --set repeats=12 --shard $i/3 2> $i.log; done
epitome merge trial.shard-*.h5 -o merged.h5
