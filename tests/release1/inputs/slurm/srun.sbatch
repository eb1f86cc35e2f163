#!/bin/bash
# One experiment on several nodes, launched by srun.
#   sbatch [--nodes=N --ntasks-per-node=R ...] slurm/srun.sbatch CONFIG [OPTIONS OF epitome run]
# Shortly before the time limit the run saves and exits with 75. Submit it again to go on.
#SBATCH --job-name=epitome
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=01:00:00
#SBATCH --signal=USR1@120

# --wait ends the step if a rank dies. Killing at a bad exit would instead hide the status 75.
exec srun --mpi=pmix --kill-on-bad-exit=0 --wait=30 --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" \
    "${EPITOME:-epitome}" run "$@"
