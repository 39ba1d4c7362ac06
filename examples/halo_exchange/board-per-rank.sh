#!/bin/sh
# usage: mpirun -n RANKS board-per-rank.sh PROGRAM [ARGUMENT...]
# Shows each rank only the board whose index is the rank's number on its own host.
export ACL_VISIBLE_DEVICES="${OMPI_COMM_WORLD_LOCAL_RANK:-${SLURM_LOCALID:?start this with mpirun or srun}}"
exec "$@"
