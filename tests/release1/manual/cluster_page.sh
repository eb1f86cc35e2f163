for i in 0 1 2; do epitome run examples/trial.yaml --set repeats=12 --shard $i/3; done
epitome merge trial.shard-*.h5 -o merged.h5
