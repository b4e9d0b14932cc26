//go:build integration

package submit_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/hadooptest"
)

// There is no network for pods, so they share the node's.
const podTemplate = `
spec:
  hostNetwork: true
  containers:
    - name: main
      env: [{name: KUBERNETES_SERVICE_HOST, value: 127.0.0.1}, {name: KUBERNETES_SERVICE_PORT, value: "6443"}]
`

// TestKubernetes needs root, and Debian's containerd, runc, iproute2 and openssl. It runs itself again beside the servers.
func TestKubernetes(t *testing.T) {
	if os.Getenv(binariesVariable) == "" {
		runBesideKubernetes(t)
		return
	}
	hadooptest.Start(t, "HDFS")
	admin, template := os.Getenv("KUBECONFIG"), filepath.Join(t.TempDir(), "pod.yaml")
	kubectl := func(args ...string) string {
		return string(must(exec.Command("kubectl", append([]string{"--kubeconfig", admin}, args...)...).Output()))
	}
	t.Setenv("KUBECONFIG", filepath.Join(filepath.Dir(admin), "user"))
	must(0, os.WriteFile(template, []byte(podTemplate), 0o600))
	k8s := site{t, []string{"--master", "k8s://127.0.0.1:6443"}, "hdfs:///k8s"}
	for _, setting := range []string{
		"container.image=gosql:test", "container.image.pullPolicy=Never", "authenticate.driver.serviceAccountName=gosql",
		"driver.podTemplateFile=" + template, "executor.podTemplateFile=" + template, "driver.request.cores=100m", "executor.request.cores=100m",
	} {
		k8s = k8s.with("--conf", "spark.kubernetes."+setting)
	}
	nothingIsLeft := func(s site) {
		s.eventually("the executors and the Secret have gone", func() bool {
			return kubectl("get", "pods,secrets", "-o", "name", "-l", "gosql-app,gosql-role!=driver") == ""
		})
	}
	for _, mode := range []string{"client", "cluster"} {
		k8s.with("--deploy-mode", mode).run(mode, func(s site) {
			s.run("line count", countsLines)
			s.run("arguments", passesArgumentsAndFiles)
			s.run("loss", replacesALostExecutor)
			s.run("status", func(s site) { s.await(s.start("submit", probe(), "exit", "-", "42"), 42, "giving up") })
			s.run("no image", func(s site) {
				s.await(s.start("submit", "--conf", "spark.kubernetes.container.image=absent:test", probe(), "lose", "-"), 1, "ErrImageNeverPull")
			})
			nothingIsLeft(s)
		})
	}
	inCluster := k8s.with("--deploy-mode", "cluster")
	inCluster.run("script", runsAScript)
	k8s.run("sql", answersSQL)
	k8s.with("--conf", "spark.task.maxFailures=1").run("log", func(s site) {
		if failure := must(strconv.Unquote(s.probe("crash"))); !strings.Contains(failure, "last words") || !strings.Contains(failure, "kubectl logs -n default probe-") {
			s.Errorf("got %s", failure)
		}
	})
	inCluster.run("kill", func(s site) {
		id := s.submit("--conf", "spark.kubernetes.submission.waitAppCompletion=false", probe(), "wait", "-", s.path("ready"), s.path("go"))
		s.eventually("a task has run", func() bool { return s.exists(s.path("ready/_SUCCESS")) })
		s.await(s.start("submit", "--status", id), 0, "RUNNING\n")
		if owners := kubectl("get", "pods,secrets", "-l", "gosql-app="+id, "-o", "jsonpath={..ownerReferences[*].name}"); strings.Count(owners, id+"-driver") != 3 {
			s.Errorf("the owners are %s", owners)
		}
		s.submit("--kill", id)
		nothingIsLeft(s)
	})
}

func runBesideKubernetes(t *testing.T) {
	servers := filepath.Join(must(os.UserCacheDir()), "gosql", "servers", "kubernetes")
	run := func(name string, args ...string) {
		cmd := exec.Command(name, args...)
		cmd.Env = append(os.Environ(), binariesVariable+"="+binaries, "PATH="+os.Getenv("PATH")+":"+servers+"/bin")
		output, err := cmd.CombinedOutput()
		if t.Logf("%s", output); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	if _, err := os.Stat(servers + "/bin/kubectl"); err != nil {
		run("micromamba", "create", "--yes", "--quiet", "--prefix", servers, "--channel", "conda-forge", "kubernetes", "etcd")
	}
	// The namespace has no way out, so Maven must have fetched Hadoop.
	hadooptest.ClassPath(t)
	only := flag.Lookup("test.run").Value.String()
	if !strings.Contains(only, "Kubernetes/") {
		only = t.Name()
	}
	run("unshare", "--net", "--mount", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc",
		"testdata/kubernetes.sh", t.TempDir(), binaries, must(os.Executable()), "-test.v", "-test.run", only)
}
