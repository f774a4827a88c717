#!/bin/sh
# Each task measures whichever GPU it is given, into one history on a shared file system.
# Arguments after the history go to gpubench.
#
#   sbatch --array=0-7 slurm-array.sh /shared/gpubench --init    the first night
#   sbatch --array=0-7 slurm-array.sh /shared/gpubench           from cron or scrontab after that
#
#SBATCH --job-name=gpubench
#SBATCH --array=0-7
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=2
#SBATCH --time=01:00:00
#SBATCH --output=gpubench-%A_%a.log
#SBATCH --mail-type=FAIL
set -eu

history=${1:?usage: sbatch slurm-array.sh HISTORY [OPTIONS]}
shift
# Tasks run at once, so each has a folder of its own for its summaries and charts.
exec gpubench nightly --history "$history" --out "$history/latest/$SLURM_ARRAY_TASK_ID" "$@"
