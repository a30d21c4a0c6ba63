# usage: node.sh NAME FOLDER PACKAGES GPUS KUBELET_FLAG...
# Runs containerd and a kubelet in namespaces of their own, inside sandbox.sh. Their configs are in FOLDER.
set -eu
name=$1 folder=$2 packages=$3 gpus=$4

if [ $$ != 1 ]; then
  mkdir "/run/cgroup/${folder##*/}"
  echo $$ > "/run/cgroup/${folder##*/}/cgroup.procs"
  exec unshare --cgroup --mount --pid --uts --ipc --fork --kill-child bash "$0" "$@"
fi

# The root is a throw-away overlay of the machine's. An overlay leaves out other mounts, so what is needed is bound.
layers=$folder/layers
root=$layers/merged
mkdir "$layers"
mount -t tmpfs tmpfs "$layers"
mkdir "$layers"/{upper,scratch,merged}
mount -t overlay overlay "$root" -o "lowerdir=/,upperdir=$layers/upper,workdir=$layers/scratch"
for hidden in run var/lib var/log root dev; do
  mount -t tmpfs -o mode=755 tmpfs "$root/$hidden"
done
bind() {
  mkdir -p "$root$3"
  mount --bind -o "$1" "$2" "$root$3"
}
bind ro "$packages" /run/packages
bind rw "$folder" /run/node
bind rw "$folder/plugins" /var/lib/kubelet/device-plugins

device() {
  mknod -m 666 "$root/dev/$1" c "$2" "$3"
}
device null 1 3
device zero 1 5
device full 1 7
device random 1 8
device urandom 1 9
device tty 5 0
mkdir "$root"/dev/{pts,shm,nvidia-caps,dri}
# These majors are reserved for local use, so no test can open a real GPU. With no driver behind a device,
# opening it gives ENXIO where that is allowed and EPERM where it is not.
for ((gpu = 0; gpu < gpus; gpu++)); do
  device "nvidia$gpu" 60 $gpu
  device "dri/renderD$((128 + gpu))" 62 $gpu
done
device kfd 63 0
for cap in $(cat "$folder/capabilities"); do
  device "nvidia-caps/nvidia-cap$cap" 61 "$cap"
done
mount -t devpts -o newinstance,ptmxmode=666 devpts "$root/dev/pts"
ln -s pts/ptmx "$root/dev/ptmx"
ln -s /proc/self/fd "$root/dev/fd"
ln -s null "$root/dev/kmsg"

# Only this network namespace's tunables stay writable. The kubelet insists on six others, so plain files show it those.
sys=$root/proc/sys
mount -t proc proc "$root/proc"
mount --bind "$sys" "$sys"
mount --bind "$sys/net" "$sys/net"
mount -o remount,bind,ro "$sys"
pretend() {
  echo "$2" > "$root/run/sysctl-${1##*/}"
  mount --bind "$root/run/sysctl-${1##*/}" "$sys/$1"
}
pretend vm/overcommit_memory 1
pretend vm/panic_on_oom 0
pretend kernel/panic 10
pretend kernel/panic_on_oops 1
pretend kernel/keys/root_maxkeys 1000000
pretend kernel/keys/root_maxbytes 25000000

mount -t sysfs -o ro sysfs "$root/sys"
mount -t cgroup2 cgroup2 "$root/sys/fs/cgroup"

cd "$root"
mkdir .old
pivot_root . .old
cd /
umount -l /.old
# Mounts are shared only now that the machine's root is gone, so that none can reach it.
mount --make-rshared /
mkdir /sys/fs/cgroup/init
echo 1 > /sys/fs/cgroup/init/cgroup.procs
echo 1 > /proc/sys/net/ipv4/ip_forward
hostname "$name"
# Without a server here, containerd would copy the machine's into pods.
rm -f /etc/resolv.conf
echo 'nameserver 127.0.0.1' > /etc/resolv.conf

export PATH=/run/packages/debian/usr/bin:/run/packages/conda/bin:/usr/sbin:/usr/bin:/sbin:/bin
# runc looks for its libseccomp in the folder that it was first installed to.
ldconfig -X /run/packages/conda/lib
containerd --config /run/node/containerd.toml &
until [ -S /run/containerd/containerd.sock ]; do
  kill -0 $!
  sleep 0.05
done
ctr --namespace k8s.io images import /run/packages/images.tar
kubelet --config=/run/node/kubelet.json --kubeconfig=/run/node/kubeconfig "${@:5}" &
# The node ends with either program. Until then bash reaps orphans.
wait -n
