"""A median method as a command: majority.py INPUT.npy OUTPUT.npy. Any language would do."""

import sys

import numpy as np

inputs = np.load(sys.argv[1])
middle = np.sort(inputs, axis=0)[len(inputs) // 2]  # An image with a majority must stand there.
has_majority = (inputs == middle).mean(axis=0) > 0.5
np.save(sys.argv[2], np.where(has_majority, middle, -1))
