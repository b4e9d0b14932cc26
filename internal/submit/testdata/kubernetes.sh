#!/usr/bin/env bash
# Runs a command beside a Kubernetes of one node, whose image gosql:test holds only gosql.
#
#   unshare --net --mount --uts --pid --fork --kill-child --mount-proc kubernetes.sh FOLDER BINARIES COMMAND...
#
# The namespaces keep the servers to this test, and end them with it. KUBECONFIG is the
# administrator's. FOLDER/user is that of a user who has only the role in deploy/rbac.yaml.
set -euo pipefail
dir=$1 binaries=$2 start=$PWD node_ip=10.99.0.1
rbac=$(realpath "$(dirname "$0")/../../../deploy/rbac.yaml")
shift 2
cd "$dir"

isolate() {
  ip link set lo up
  ip address add $node_ip/32 dev lo
  hostname node
  for folder in /run /var/lib /var/log; do mount -t tmpfs tmpfs $folder; done
  # The kubelet would set these for the whole machine, unless it finds them set.
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    file=$(mktemp -p /run)
    echo "${setting#*=}" >"$file"
    mount --bind "$file" "/proc/sys/${setting%=*}"
  done
}

serve() { "$@" >"$dir/$1.log" 2>&1 & }

await() {
  for _ in $(seq 600); do
    if "$@" >await.log 2>&1; then return; fi
    sleep 0.2
  done
  tail -n 15 ./*.log
  return 1
}

write_config() {
  cat >"$1" <<END
{"apiVersion": "v1", "kind": "Config", "current-context": "test",
 "clusters": [{"name": "test", "cluster": {"server": "https://127.0.0.1:6443", "certificate-authority": "$dir/server.crt"}}],
 "users": [{"name": "test", "user": {"token": "$1-token"}}],
 "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}]}
END
}

start_control_plane() {
  openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.crt 2>openssl.log
  printf 'admin-token,admin,1,system:masters\nuser-token,user,2\n' >tokens
  write_config admin
  write_config user
  export KUBECONFIG=$dir/admin
  serve etcd --data-dir /var/lib/etcd
  serve kube-apiserver --etcd-servers=http://127.0.0.1:2379 --bind-address=127.0.0.1 --advertise-address=$node_ip \
    --tls-cert-file=server.crt --tls-private-key-file=server.key --token-auth-file=tokens --authorization-mode=RBAC \
    --service-account-key-file=server.key --service-account-signing-key-file=server.key --service-account-issuer=test \
    --service-cluster-ip-range=10.100.0.0/24 --kubelet-preferred-address-types=InternalIP
  await kubectl get --raw /readyz
  serve kube-scheduler --kubeconfig=admin --leader-elect=false --secure-port=0
  serve kube-controller-manager --kubeconfig=admin --leader-elect=false --secure-port=0 --root-ca-file=server.crt \
    --service-account-private-key-file=server.key --controllers=serviceaccount,root-ca-cert-publisher,garbagecollector,namespace
}

import_image() {
  local image=/var/lib/image-$1
  mkdir "$image"
  tar -C "$binaries" -cf "$image/layer.tar" "$1"
  printf '{"architecture": "%s", "os": "linux", "config": {"User": "65534", "Entrypoint": ["/%s"]}, "rootfs": {"type": "layers", "diff_ids": ["sha256:%s"]}}' \
    "$(go env GOARCH)" "$1" "$(sha256sum <"$image/layer.tar" | cut -c-64)" >"$image/config.json"
  printf '[{"Config": "config.json", "RepoTags": ["%s:test"], "Layers": ["layer.tar"]}]' "$1" >"$image/manifest.json"
  tar -C "$image" -c manifest.json config.json layer.tar | ctr -n k8s.io images import - >>import.log
}

start_node() {
  mkdir cni
  echo '{"cniVersion": "0.3.1", "name": "lo", "plugins": [{"type": "loopback"}]}' >cni/lo.conflist
  cat >containerd.toml <<END
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "pause:test"
restrict_oom_score_adj = true
disable_cgroup = true
disable_apparmor = true
cni.conf_dir = "$dir/cni"
END
  serve containerd --config containerd.toml
  await ctr version
  import_image pause
  import_image gosql
  cat >kubelet.json <<END
{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration", "cgroupDriver": "cgroupfs", "cgroupsPerQOS": false,
 "enforceNodeAllocatable": [], "oomScoreAdj": 0, "makeIPTablesUtilChains": false, "resolvConf": "", "failSwapOn": false,
 "evictionHard": {"memory.available": "1Mi"}, "imageGCHighThresholdPercent": 100, "volumePluginDir": "/var/lib/plugins",
 "authentication": {"anonymous": {"enabled": true}, "webhook": {"enabled": false}}, "authorization": {"mode": "AlwaysAllow"}}
END
  serve kubelet --config=kubelet.json --kubeconfig=admin --node-ip=$node_ip
  await kubectl wait --for=condition=Ready --timeout=0 node/node
  kubectl taint node node node.kubernetes.io/not-ready- >taint.log 2>&1 || true
}

isolate
start_control_plane
start_node
kubectl apply -f "$rbac" >rbac.log
kubectl create rolebinding user --role=gosql --user=user >>rbac.log
await kubectl get serviceaccount default
cd "$start"
"$@"
