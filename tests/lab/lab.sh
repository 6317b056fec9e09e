#!/bin/bash
# A real Slurm on this machine, for tests and benchmarks. Needs root; tests/cli/lab.py drives it.
#
#   lab.sh FOLDER PROGRAMS DB_SOCKET DATABASE cluster|accounting USER...
#
# Everything runs in private namespaces: loopback is the only network, and the users, /etc/slurm,
# /home and /run exist only inside. There FOLDER is /run/lab and PROGRAMS is /run/programs.
# "accounting" starts only slurmdbd. It prints "ready" when jobs can be submitted, and ends with
# all that it started when its standard input is closed.
set -euo pipefail

if [ $$ != 1 ]; then
    exec unshare --pid --fork --kill-child --mount-proc --net --uts "$BASH" "$0" "$@"
fi
here=$(dirname "$(readlink -f "$0")")
folder=$1 programs=$2 db_socket=$3 database=$4 mode=$5
shift 5
export PATH=/usr/sbin:/usr/bin:/sbin:/bin
unset SLURM_CONF

wait_until() {
    local deadline=$((SECONDS + 120))
    until "$@" >/dev/null 2>&1; do
        if ((SECONDS > deadline)); then
            echo "gave up waiting for: $*" >&2
            exit 1
        fi
        sleep 0.1
    done
}

daemon() {
    "$@" </dev/null >>"/run/lab/log/$1.log" 2>&1 &
}

isolate() {
    hostname lab
    ip link set lo up
    # getaddrinfo resolves nothing on a machine whose only address is 127.0.0.1.
    ip address add 198.51.100.1/32 dev lo
    mkdir -p "$folder"/{etc,home,log,state,spool,run/{lab,programs,munge}}
    mount --bind "$programs" "$folder/run/programs"
    mount --bind "$folder" "$folder/run/lab"
    mount --rbind "$folder/run" /run
    chmod 755 /run/lab
    cd /run/lab
    echo '127.0.0.1 localhost lab' >hosts
    mount --bind hosts /etc/hosts
    # slurmd must not touch the machine's control groups.
    mount -t tmpfs -o ro none /sys/fs/cgroup
}

add_users() {
    local uid=2001
    cp /etc/passwd /etc/group .
    for user; do
        echo "$user:x:$uid:$uid::/home/$user:/bin/sh" >>passwd
        echo "$user:x:$uid:" >>group
        [ "$mode" = accounting ] || install -d -o $uid -g $uid "home/$user"
        uid=$((uid + 1))
    done
    mount --bind passwd /etc/passwd
    mount --bind group /etc/group
}

configure() {
    install -m 644 "$here/slurm.conf" "$here/cgroup.conf" etc/
    install -D -m 755 "$here/hold.sh" bin/hold
    sed "s/@DATABASE@/$database/" "$here/slurmdbd.conf" >etc/slurmdbd.conf
    chmod 600 etc/slurmdbd.conf
    mount --bind etc /etc/slurm
}

start_accounting() {
    (umask 077 && head -c 64 /dev/urandom >munge.key)
    daemon munged --foreground --force --key-file=/run/lab/munge.key --seed-file=/run/lab/munge.seed
    wait_until munge --no-input
    MYSQL_UNIX_PORT=$db_socket daemon slurmdbd -D
    wait_until sacctmgr list cluster
    [ -n "$(sacctmgr --noheader list cluster lab)" ] || sacctmgr -Qi add cluster lab
}

all_nodes_idle() {
    [ "$(sinfo --noheader --Node --states=idle | wc -l)" = 3 ]
}

start_cluster() {
    sacctmgr -Qi add account science
    sacctmgr -Qi add user "$(IFS=, && echo "$*")" account=science
    daemon slurmctld -D
    wait_until scontrol ping
    for node in n1 n2 ht1; do
        daemon slurmd -D -N $node
    done
    wait_until all_nodes_idle
}

umask 022
isolate
add_users "$@"
configure
start_accounting
# Last, because the source tree may lie under it.
mount --bind home /home
[ "$mode" = accounting ] || start_cluster "$@"
echo ready
# As process 1 this shell also collects orphans, and its exit ends every other process.
while read -r; do :; done
