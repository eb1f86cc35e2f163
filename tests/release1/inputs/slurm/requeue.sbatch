#!/bin/bash
# An experiment that outlasts the time limit: the job requeues itself until it is done.
#   sbatch [--nodes=N --time=T ...] slurm/requeue.sbatch CONFIG [OPTIONS OF epitome run]
# A task longer than the limit can never end, so it gives up after MAX_RESTARTS (default 100).
#SBATCH --job-name=epitome
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=01:00:00
#SBATCH --signal=USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append

# --wait ends the step if a rank dies. Killing at a bad exit would instead hide the status 75.
summary=$(srun --mpi=pmix --kill-on-bad-exit=0 --wait=30 \
    --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" "${EPITOME:-epitome}" run --json "$@")
status=$?
echo "$summary"

# Only failed tasks were left, and none of them succeeded. Another start would go the same way.
if [[ $summary =~ \"remaining\":\ *0, && $summary =~ \"ran\":\ *0, ]]; then
    exit "$status"
fi

if ((status == 75 && ${SLURM_RESTART_COUNT:-0} < ${MAX_RESTARTS:-100})); then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
