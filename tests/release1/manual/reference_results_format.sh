epitome run configs/smoke/median.yaml -o median.h5
