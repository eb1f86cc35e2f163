"""holdout: its time beside a shuffle, and what it does to cross-validation and model choice."""

import time

import numpy as np
from measure import print_table, wants_full_run
from sklearn import datasets, linear_model, model_selection, neighbors, tree

import epitome

ROWS, FRESH = 400, 2000
MODELS = {
    "linear": linear_model.RidgeClassifier(10),
    "5-NN": neighbors.KNeighborsClassifier(5, algorithm="brute"),
    "tree": tree.DecisionTreeClassifier(min_samples_leaf=5, random_state=0),
}


def cpu_seconds(splitter, *arrays, **options):
    times = []
    for _ in range(3):
        start = time.process_time()
        splitter(*arrays, test_size=0.2, **options)
        times.append(time.process_time() - start)
    return min(times)


def compare_times(sizes):
    lines = []
    for rows in sizes:
        random = np.random.default_rng(1)
        x = random.standard_normal((rows, 10))
        y = x[:, 0] * x[:, 1] + random.normal(size=rows)
        peer = cpu_seconds(model_selection.train_test_split, x, y)
        ours, free = (
            cpu_seconds(epitome.train_test_split, x, y, threads=1, copies=copies)
            for copies in ("together", "free")
        )
        lines.append([f"{rows:,}", 1e3 * ours, peer / ours, peer / free])
    print_table(
        "train_test_split on 10 Gaussian columns, and its speed as a multiple of scikit-learn's",
        ["rows", "CPU ms", "speed", "with copies free"],
        lines,
    )


def compare_standard_errors(repeats):
    """How often 1.96 standard errors reach the error on fresh rows, and what a shuffle needs."""
    lines = []
    for peer in (epitome, model_selection):
        found = []
        for seed in range(repeats):
            x, y = datasets.make_friedman1(1000 + 5 * FRESH, noise=1, random_state=seed)
            arrays = peer.train_test_split(x[:1000], y[:1000], test_size=0.2, random_state=seed)
            for model in (linear_model.Ridge(), neighbors.KNeighborsRegressor(algorithm="brute")):
                model.fit(arrays[0], arrays[2])
                losses = np.abs(model.predict(arrays[1]) - arrays[3])
                miss = losses.mean() - np.abs(model.predict(x[1000:]) - y[1000:]).mean()
                error = epitome.standard_error(losses, *arrays, threads=1)
                found.append((abs(miss) < 1.96 * error, error * 200**0.5 / losses.std(ddof=1)))
        lines.append([peer.__name__, *map(with_standard_error, np.transpose(found))])
    print_table(
        "standard_error on 200 of 1,000 rows, in per cent",
        ["split by", "covered", "of the plain formula"],
        lines,
    )


def classes_for(seed):
    """A sample, and fresh rows from the same source."""
    x, y = datasets.make_classification(
        ROWS + FRESH, 10, n_informative=5, n_classes=3, flip_y=0.1, random_state=seed
    )
    return x[:ROWS], y[:ROWS], x[ROWS:], y[ROWS:]


def folds_by(splitter, x, y, seed):
    if splitter == "holdout":
        return epitome.split(x, folds=5, seed=seed, threads=1, target=y).labels
    kind = getattr(model_selection, splitter)
    labels = np.empty(len(y), int)
    for fold, (_, test) in enumerate(kind(5, shuffle=True, random_state=seed).split(x, y)):
        labels[test] = fold
    return labels


def errors_of(model, labels, x, y, fresh_x, fresh_y):
    """For each fold, the error on it and on the fresh rows, of the model trained without it."""
    errors = []
    for fold in range(5):
        model.fit(x[labels != fold], y[labels != fold])
        wrong = model.predict(x[labels == fold]) != y[labels == fold]
        errors.append((wrong.mean(), np.mean(model.predict(fresh_x) != fresh_y)))
    return np.array(errors)


def with_standard_error(values):
    return f"{100 * np.mean(values):.2f} ± {100 * np.std(values, ddof=1) / len(values) ** 0.5:.2f}"


def compare_cross_validation(repeats):
    lines = []
    rival = neighbors.KNeighborsClassifier(3, algorithm="brute")
    for splitter in ("holdout", "StratifiedKFold", "KFold"):
        biases, noise_errors, choices = [], [], []
        for seed in range(repeats):
            x, y, *fresh = classes_for(seed)
            labels = folds_by(splitter, x, y, seed)
            errors = {name: errors_of(each, labels, x, y, *fresh) for name, each in MODELS.items()}
            biases.append(np.mean([each[:, 0] - each[:, 1] for each in errors.values()]))
            leads = errors["5-NN"] - errors_of(rival, labels, x, y, *fresh)
            # A tie on the fold is right half the time.
            choices.append(np.mean(1 + np.sign(leads[:, 0] * leads[:, 1])) / 2)
            noise = np.random.default_rng(seed).integers(2, size=ROWS)
            labels = folds_by(splitter, x, noise, seed)
            on_noise = [errors_of(m, labels, x, noise, x[:1], noise[:1]) for m in MODELS.values()]
            noise_errors.append(np.mean(on_noise, axis=(0, 1))[0])
        lines.append([splitter, *map(with_standard_error, (biases, noise_errors, choices))])
    print_table(
        f"Five folds of {ROWS} rows, {repeats} repeats, in per cent with standard errors",
        ["splitter", "estimate less truth", "error on noise", "better model chosen by one fold"],
        lines,
    )


def main():
    full = wants_full_run(__doc__)
    compare_times([10**power for power in range(3, 7 if full else 6)])
    compare_standard_errors(200 if full else 40)
    compare_cross_validation(200 if full else 40)


if __name__ == "__main__":
    main()
