import epitome
import pandas as pd

patients = pd.read_csv("examples/patients.csv")
arms = epitome.split(patients, {"placebo": 2, "low": 1, "high": 1}, id="id", stratify="site", seed=2024)
found = epitome.effect(pd.read_csv("results.csv"), arms, outcome="after")
print(found.contrasts.round(3))
