import epitome
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

X, y = load_wine(return_X_y=True)
X_train, X_test, y_train, y_test = epitome.train_test_split(X, y, test_size=0.2, stratify=y)

cv = epitome.HomogeneousKFold(5, stratify=True)
GridSearchCV(DecisionTreeClassifier(), {"max_depth": [2, 4]}, cv=cv).fit(X_train, y_train)
print(X_train.shape, X_test.shape, [len(test) for _, test in cv.split(X_train, y_train)])

import pandas as pd

patients = pd.read_csv("examples/patients.csv")
arms = epitome.split(patients, parts=[50, 50], stratify="site", weights={"age": 2})
patients["arm"] = arms.labels
print(arms.sizes, arms.columns.to_string(), sep="\n")

score = epitome.score(patients, arms, ignore="arm", random_baseline=True)
energy = score.details["energy_ratio"]
print(f"energy ratio {energy.value:.2f}, and {energy.random:.2f} by chance")

alignments = {
    "first": [("cat", "chat"), ("dog", "chien")],
    "second": [("cat", "chat", 0.9), ("cat", "chien", 0.2), ("cow", "vache", 0.8)],
    "third": {"dog": "chien", "cow": "vache"},
}
result = epitome.median(alignments, min_votes=2)
print(result.pairs, result.inputs, sep="\n")

rankings = [[1, 2, 3, 4], [2, 1, 3, 4], [1, 3, 2, 4]]
assert epitome.median(rankings, distance="kendall").images.tolist() == [1, 2, 3, 4]

def euclidean(a, b):
    return sum((a[item] - b[item]) ** 2 for item in a) ** 0.5

print(round(epitome.median(rankings, distance=euclidean).sod, 3))

results = epitome.load_results("split.h5")
print(results.trials.groupby("method")["energy_ratio"].mean().round(2).to_string())
