"""Prints the seconds that mpi4py.futures takes for COUNT trivial tasks in chunks of 100.

mpirun -n 2 python3 -m mpi4py.futures futures_peer.py COUNT
"""

import sys
import time

from mpi4py.futures import MPIPoolExecutor

if __name__ == "__main__":
    count = int(sys.argv[1])
    with MPIPoolExecutor() as pool:
        pool.submit(float, 0).result()
        start = time.perf_counter()
        assert len(list(pool.map(float, range(count), chunksize=100))) == count
        print(time.perf_counter() - start)
