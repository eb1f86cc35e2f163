#!/bin/bash
# One split of a large table on several nodes. Every node must see the table's files.
#   sbatch [--nodes=N --ntasks-per-node=R ...] slurm/split.sbatch TABLE... [OPTIONS OF epitome split]
# Scratch files go to $TMPDIR unless --scratch names a folder. A node's own disk is best.
#SBATCH --job-name=epitome
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=01:00:00

# If a rank is lost, the others would wait for it, so the step ends with it.
exec srun --mpi=pmix --kill-on-bad-exit=1 --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" \
    "${EPITOME:-epitome}" split "$@"
