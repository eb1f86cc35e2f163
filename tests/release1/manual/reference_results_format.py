import h5py, pandas

trials = pandas.read_hdf("median.h5", "trials")
print(trials.groupby(["method", "n", "m"]).gap.mean())
print(h5py.File("median.h5").attrs["config"])
