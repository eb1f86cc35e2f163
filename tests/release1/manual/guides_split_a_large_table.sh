python3 -c "import numpy; numpy.save('long.npy', numpy.random.default_rng(1).random((300000, 2)))"
epitome split long.npy --parts 80,20 -o alone.npy 2> summary.txt
epitome split long.npy --parts 80,20 --memory 200M -o little.npy 2> summary.txt
mpirun -n 2 epitome split long.npy --parts 80,20 -o shared.npy 2> summary.txt
cmp alone.npy little.npy && cmp alone.npy shared.npy && echo same
