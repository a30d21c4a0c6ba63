# usage: sandbox.sh CGROUP COMMAND...
# Runs the command with a network that has no way out, and with /run and its temporary files in memory.
set -eu

if [ $$ != 1 ]; then
  echo $$ > "$1/cgroup.procs"
  exec unshare --cgroup --mount --net --pid --uts --ipc --mount-proc --fork --kill-child bash "$0" "$@"
fi

mount -t tmpfs -o mode=755 tmpfs /run
mkdir /run/cgroup /run/tmp
# In a cgroup namespace, this mount shows only our own subtree.
mount -t cgroup2 cgroup2 /run/cgroup
ip link set lo up
# This namespace is the router between the nodes.
echo 1 > /proc/sys/net/ipv4/ip_forward
touch /run/gpu-tenancy-sandbox

# bash stays as PID 1, to reap orphans.
TMPDIR=/run/tmp "${@:2}" &
wait $!
