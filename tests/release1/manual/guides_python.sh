epitome run configs/smoke/split.yaml -o split.h5
