"""pygmtools' RRWM on the vectors of Delaunay's edges, between centred and scaled points.

It replaces the pickled pairs of points in the given file by their images and processor seconds.
"""

import functools
import pickle
import sys
import time
from pathlib import Path

import numpy as np
import pygmtools
from scipy.spatial import Delaunay


def edges_of(points):
    points = (points - points.mean(axis=0)) / np.sqrt(points.var(axis=0).sum())
    starts, heads = Delaunay(points).vertex_neighbor_vertices
    tails = np.repeat(np.arange(len(points)), np.diff(starts))
    return points[heads] - points[tails], np.column_stack([tails, heads])


def match(source, target):
    kernel = functools.partial(pygmtools.utils.gaussian_aff_fn, sigma=0.15)
    sizes = {"n1": np.array([len(source)]), "n2": np.array([len(target)])}
    graphs = (None, *edges_of(source), None, *edges_of(target))
    affinities = pygmtools.utils.build_aff_mat(*graphs, edge_aff_fn=kernel)
    chosen = pygmtools.hungarian(pygmtools.rrwm(affinities, **sizes))
    return np.where(chosen.any(axis=1), chosen.argmax(axis=1), -1).tolist()


def main():
    file, results = Path(sys.argv[1]), []
    for source, target in pickle.loads(file.read_bytes()):
        start = time.process_time()
        images = match(np.array(source), np.array(target))
        results.append((images, time.process_time() - start))
    file.write_bytes(pickle.dumps(results))


if __name__ == "__main__":
    main()
