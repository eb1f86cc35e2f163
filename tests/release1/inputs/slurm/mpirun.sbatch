#!/bin/bash
# One experiment on several nodes, launched by mpirun, for a SLURM that has no PMIx.
#   sbatch [--nodes=N --ntasks-per-node=R ...] slurm/mpirun.sbatch CONFIG [OPTIONS OF epitome run]
# Shortly before the time limit the run saves and exits with 75. Submit it again to go on.
#SBATCH --job-name=epitome
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=01:00:00
#SBATCH --signal=B:USR1@120

# The signal goes to this script's process, so mpirun must take its place to pass it on.
# Unbound, the ranks of a node share all of the job's cores there between their threads.
exec mpirun --bind-to none "${EPITOME:-epitome}" run "$@"
