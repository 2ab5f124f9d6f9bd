#!/usr/bin/env bash
# Run a command beside a real one-node Slurm. It needs root, and Debian's slurmctld, slurmd,
# slurm-client, munge and iproute2. The daemons listen on every address, so they get namespaces of
# their own: no network but loopback, no change to /etc, and an end when the command ends.
set -euo pipefail
if [ $$ != 1 ]; then
    exec unshare --net --mount --uts --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo
for folder in /etc/slurm /etc/munge /run; do mount -t tmpfs -o mode=755 tmpfs "$folder"; done
mkdir /run/munge /run/slurmctld /run/slurmd
cat > /etc/slurm/slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
StateSaveLocation=/run/slurmctld
SlurmdSpoolDir=/run/slurmd
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost CPUs=4 RealMemory=16000
PartitionName=main Nodes=localhost Default=YES MaxTime=INFINITE State=UP
END
head -c 1024 /dev/urandom > /etc/munge/munge.key
chmod 600 /etc/munge/munge.key
munged --force --log-file=/run/munge/log --seed-file=/run/munge/seed 2> /dev/null
slurmctld
slurmd
for _ in $(seq 60); do
    [ "$(sinfo --noheader --format %t 2> /dev/null)" = idle ] && break
    sleep 0.5
done
status=0
"$@" || status=$?
scontrol --oneliner show jobs > slurm-jobs.txt
exit $status
