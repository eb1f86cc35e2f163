import epitome
import pandas

X = pandas.read_csv("examples/patients.csv")
y = X.pop("systolic")
X_train, X_test, y_train, y_test = epitome.train_test_split(X, y, test_size=0.2)
