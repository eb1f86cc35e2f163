"""fair and holdout: time beside refined, and what they do to cross-validation and model choice."""

import tempfile
import time

import numpy as np
from harness import PROGRAM
from measure import print_table, usage_of, wants_full_run
from sklearn import datasets, linear_model, model_selection, neighbors, tree

import epitome

ROWS, FRESH = 400, 2000
MODELS = {
    "linear": linear_model.RidgeClassifier(10),
    "5-NN": neighbors.KNeighborsClassifier(5, algorithm="brute"),
    "tree": tree.DecisionTreeClassifier(min_samples_leaf=5, random_state=0),
}


def cpu_seconds(table, parts, **options):
    times = []
    for _ in range(3 if len(table) < 10**6 else 1):
        start = time.process_time()
        epitome.split(table, parts, threads=1, **options)
        times.append(time.process_time() - start)
    return min(times)


def compare_times(sizes):
    lines = []
    for rows in sizes:
        random = np.random.default_rng(1)
        table = random.standard_normal((rows, 8), np.float32)
        target = table[:, 0] * table[:, 1] + random.normal(size=rows)
        shares = ([80, 20], [70, 15, 15], [999, 1])
        refined = [cpu_seconds(table, parts, method="refined") for parts in shares]
        fair = [cpu_seconds(table, parts) / base for parts, base in zip(shares, refined)]
        lines.append([f"{rows:,}", *fair, cpu_seconds(table, [80, 20], target=target) / refined[0]])
    print_table(
        "CPU time as a multiple of refined's, on 8 Gaussian columns",
        ["rows", "fair, 80/20", "70/15/15", "0.1%", "holdout, 80/20"],
        lines,
    )


def compare_commands(rows):
    random = np.random.default_rng(1)
    table = random.standard_normal((rows, 9), np.float32)
    table[:, 8] += table[:, 0] * table[:, 1]
    methods = {"refined": ["--ignore", 9], "fair": ["--ignore", 9], "holdout": ["--target", 9]}
    lines = []
    with tempfile.TemporaryDirectory() as folder:
        np.save(f"{folder}/t.npy", table)
        command = [PROGRAM, "split", f"{folder}/t.npy", "-o", f"{folder}/labels.npy"]
        for method, role in methods.items():
            used = usage_of(*command, "--parts", "80,20", "--threads", 1, "--method", method, *role)
            lines.append([method, used.cpu, used.peak_mb])
    print_table(f"The command on {rows:,} rows, 80/20", ["method", "CPU s", "peak MB"], lines)


def classes_for(seed):
    """A sample, and fresh rows from the same source."""
    x, y = datasets.make_classification(
        ROWS + FRESH, 10, n_informative=5, n_classes=3, flip_y=0.1, random_state=seed
    )
    return x[:ROWS], y[:ROWS], x[ROWS:], y[ROWS:]


def folds_by(splitter, x, y, seed):
    if splitter.startswith("holdout"):
        roles = {"target": y.astype(str), "stratify": None if splitter == "holdout" else y}
        return epitome.split(x, folds=5, seed=seed, threads=1, **roles).labels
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
    for splitter in ("holdout", "holdout, stratified", "StratifiedKFold", "KFold"):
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
    compare_commands(10**7 if full else 10**5)
    compare_cross_validation(200 if full else 40)


if __name__ == "__main__":
    main()
