//go:build integration

package submit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestLocalCluster(t *testing.T) {
	s := site{t, []string{"--master", "local-cluster[2,1,256]"}, t.TempDir()}
	s.run("line count", countsLines)
	s.run("arguments", passesArgumentsAndFiles)
	s.run("loss", replacesALostExecutor)
	s.run("script", runsAScript)
	s.run("status", func(s site) {
		s.await(s.start("submit", probe(), "exit", "-", "42"), 42, "giving up", "Job page: http://127.0.0.1:")
	})
	s.run("executors die with the driver", func(s site) {
		c := s.startWaiting()
		driver := childrenOf(c.Process.Pid)[0]
		executors := childrenOf(driver)
		must(0, syscall.Kill(driver, syscall.SIGKILL))
		s.await(c, 128+int(syscall.SIGKILL))
		for _, pid := range executors {
			s.eventually("an executor has exited", func() bool {
				line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
				return len(line) == 0
			})
		}
		if len(executors) != 2 {
			s.Errorf("there were %d executors", len(executors))
		}
	})
}

func childrenOf(pid int) (children []int) {
	for _, list := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))) {
		for word := range strings.FieldsSeq(string(must(os.ReadFile(list)))) {
			children = append(children, must(strconv.Atoi(word)))
		}
	}
	return children
}

func TestDefaultsComeBeforeFlags(t *testing.T) {
	s, folder := site{T: t, root: t.TempDir()}, t.TempDir()
	t.Setenv("SPARK_CONF_DIR", folder)
	t.Chdir(folder)
	must(0, os.WriteFile("side file", []byte("beside"), 0o600))
	must(0, os.WriteFile("spark-defaults.conf", []byte("\ufeffspark.master   local-cluster[1,1,64]  \r\n# a remark\r\nspark.app.name=Default\r\nspark.executorEnv.GREETING: ${hello} \\\r\n  there\r\n"), 0o600))
	if got := s.with("--conf", "spark.app.name=Conf", "--name", "Flag").probe("look"); got != "Flag [] [] ${hello} there beside" {
		t.Errorf("got %s", got)
	}
}

func TestRefusalsComeBeforeAnythingStarts(t *testing.T) {
	t.Setenv("HADOOP_CONF_DIR", t.TempDir())
	t.Setenv("KUBECONFIG", os.DevNull)
	s := site{T: t}
	for want, args := range map[string][]string{
		"give a program":                {},
		"or else --status":              {"--kill", "a", probe()},
		"unknown flag: --class":         {"--class", "Main", probe()},
		"Could not parse Master URL":    {"--master", "yarn-client", probe()},
		"support the master spark://":   {"--master", "spark://127.0.0.1:1", probe()},
		`not "both"`:                    {"--deploy-mode", "both", probe()},
		"cluster needs the master yarn": {"--deploy-mode", "cluster", probe()},
		`spark.executor.memory is "1x"`: {"--master", "yarn", "--executor-memory", "1x", probe()},
		`spark.driver.memory is "much"`: {"--driver-memory", "much", probe()},
		`instances is "0"`:              {"--master", "yarn", "--num-executors", "0", probe()},
		"spark.sql.caseSensitive":       {"--conf", "spark.sql.caseSensitive=true", probe()},
		"absent: no such file":          {"--files", "absent", probe()},
		"two files would have the name": {"--files", "submit.go,program.go#submit.go", probe()},
		"missing.conf":                  {"--properties-file", "missing.conf", probe()},
		"missing.sql":                   {"missing.sql"},
		"submitting .py files":          {"job.py"},
		"no program that is built":      {filepath.Join(binaries, "pause")},
		"must be a main package":        {module + "rdd"},
		"set HADOOP_CONF_DIR":           {"--master", "yarn", probe()},
		"Kerberos is not supported yet": {"--master", "yarn", "--conf", "spark.hadoop.hadoop.security.authentication=kerberos", probe()},
		"secured by Kerberos":           {"--master", "yarn", "--keytab", "k", probe()},
		"container.image":               {"--master", "k8s://127.0.0.1:1", "--conf", "spark.kubernetes.authenticate.oauthTokenFile=submit.go", probe()},
		"a pod template may do it":      {"--master", "k8s://127.0.0.1:1", "--conf", "spark.kubernetes.executor.volumes.a=b", probe()},
	} {
		s.await(s.start("submit", args...), 1, want)
	}
}
