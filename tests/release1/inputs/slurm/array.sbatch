#!/bin/bash
# One experiment as a job array. Each job runs one shard into NAME.shard-I-of-K.h5.
#   sbatch [--array=0-99 ...] slurm/array.sbatch NAME.yaml [OPTIONS OF epitome run, but no -o]
#   epitome merge NAME.shard-*.h5 -o NAME.h5
# To go on with only some shards, give their number too: SHARDS=100 sbatch --array=3,17 ...
#SBATCH --job-name=epitome
#SBATCH --array=0-3
#SBATCH --ntasks=1
#SBATCH --time=01:00:00
#SBATCH --signal=B:USR1@120

count=$SLURM_ARRAY_TASK_COUNT
first=$SLURM_ARRAY_TASK_MIN
if [[ -z $SHARDS ]] && ((count == 1 || first > 1 || SLURM_ARRAY_TASK_MAX >= first + count)); then
    echo "this array is not 0 to K-1 or 1 to K: set SHARDS to the number of all shards" >&2
    exit 2
fi
exec "${EPITOME:-epitome}" run "$@" --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$count}"
