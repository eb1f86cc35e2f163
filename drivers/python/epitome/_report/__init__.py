"""The `epitome-report` command: one self-contained page for a results file or a split."""
