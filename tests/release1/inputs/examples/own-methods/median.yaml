# A Python function and a command against the built-in methods, on two generators.
workload: median
repeats: 3
keep: true
timeout: 60
instances:
  - {generator: noisy, n: 30, m: 7, noise: 0.6}
  - {generator: "mine.py:two_camps", n: 30, m: 7, options: {minority: 0.3}}
methods:
  - name: minimisation
  - name: greedy
    python: mine.py:greedy
    options: {min_votes: [1, 3]}
  - name: majority
    command: [python3, majority.py, "{input}", "{output}"]
measures: [f1, "mine.py:matched"]
