# The 21 pairs of the OAEI conference track. Put each pair's alignments into
# conference/PAIR/systems/, and its reference into conference/PAIR/reference.rdf.
workload: median
keep: true
timeout: 60
instances:
  files: conference/*/systems
  reference: "{files}/../reference.rdf"
methods:
  - name: minimisation
  - name: evolutionary
  - name: set-median
  - name: greedy
    python: mine.py:greedy
    options: {min_votes: [1, 4]}
  - name: majority
    command: [python3, majority.py, "{input}", "{output}"]
measures: [f1]
