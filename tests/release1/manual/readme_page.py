import epitome
import pandas

train, test = epitome.train_test_split(pandas.read_csv("examples/patients.csv"), test_size=0.2)
