//go:build integration

package submit_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/gosql/gosql/internal/cluster"
	"github.com/gosql/gosql/internal/hadooptest"
	"github.com/gosql/gosql/storage"
)

const staged = "hdfs:///user/*/.gosqlStaging/*"

func TestYARN(t *testing.T) {
	hadoop := hadooptest.Start(t, "YARN")
	yarn := site{t, []string{"--master", "yarn"}, "hdfs:///yarn"}
	for _, mode := range []string{"client", "cluster"} {
		yarn.with("--deploy-mode", mode).run(mode, func(s site) {
			s.run("line count", countsLines)
			s.run("locality", readsLocally)
			s.run("status", func(s site) {
				id := idIn(s.await(s.start("submit", "--queue", "reports", probe(), "exit", "-", "42"), 42, "giving up"))
				s.await(s.start("submit", "--status", id), 0, "FAILED\n", "status 42")
			})
		})
	}
	inCluster := yarn.with("--deploy-mode", "cluster")
	inCluster.run("arguments", passesArgumentsAndFiles)
	inCluster.run("script", runsAScript)
	yarn.run("sql", answersSQL)
	yarn.run("refusals", func(s site) {
		s.await(s.start("submit", "--queue", "nonesuch", probe()), 1, "nonesuch")
		s.await(s.start("submit", "--executor-memory", "9g", probe()), 1, "more than YARN allows: 8192 MB")
		s.await(s.start("submit", "--status", "application_1_0001"), 1, "doesn't exist")
	})
	yarn.with("--conf", "spark.task.maxFailures=1").run("log", func(s site) {
		// NodeManagers in one JVM all serve the last one's pages, so this looks for the file behind the page.
		failure := must(strconv.Unquote(s.probe("crash")))
		page := regexp.MustCompile(`http://([\d.]+):\d+/node/containerlogs/(\w+)/`).FindStringSubmatch(failure)
		logs := must(filepath.Glob(filepath.Join(hadoop.Dir, page[1], "logs", "*", page[2], "stderr")))
		if !strings.Contains(failure, "last words") || !bytes.Contains(must(os.ReadFile(logs[0])), []byte("last words")) {
			s.Errorf("got %s", failure)
		}
	})
	inCluster.run("restart and loss", func(s site) {
		c := s.startWaiting()
		secretStaysInItsFile(s, hadoop)
		hadoop.Do(s.T, "restart")
		s.write("go", "now", nil)
		s.await(s.start("submit", "--status", idIn(s.await(c, 0))), 0, "SUCCEEDED\n")
		s.wantLines("report", []string{lostAndFound})
	})
	yarn.run("kill", func(s site) {
		c := s.with("--deploy-mode", "cluster").startWaiting()
		s.submit("--kill", filepath.Base(must(storage.Glob(s.Context(), staged))[0].Path))
		s.await(c, 1, "is KILLED")
	})
	yarn.run("death of the client", func(s site) {
		c := s.startWaiting()
		id := filepath.Base(must(storage.Glob(s.Context(), staged))[0].Path)
		for _, pid := range append([]int{c.Process.Pid}, childrenOf(c.Process.Pid)...) {
			must(0, syscall.Kill(pid, syscall.SIGKILL))
		}
		s.await(c, -1)
		s.eventually("it has failed", func() bool {
			return strings.Contains(s.await(s.start("submit", "--status", id), 0), "the driver has died")
		})
	})
	if yarn.exists(staged) {
		t.Error("a staging folder is left")
	}
}

func readsLocally(s site) {
	want := s.writeInput()
	var local, all int
	must(fmt.Sscan(s.with("--num-executors", "3").probe("count", s.path("in"), s.path("out")), &local, &all))
	if s.Logf("%d of %d partitions were read where they lie", local, all); all != blocks || local < all*9/10 {
		s.Fail()
	}
	s.wantLines("out", want)
}

// secretStaysInItsFile searches all that the NodeManagers have written for the running application, and who may read its ticket.
func secretStaysInItsFile(s site, hadoop *hadooptest.Cluster) {
	tickets := must(filepath.Glob(hadoop.Dir + "/127.*/local/usercache/*/appcache/*/container_*/" + cluster.TicketFile))
	secret := must(cluster.ReadTicket(tickets[len(tickets)-1])).Secret
	scripts := 0
	for _, node := range must(filepath.Glob(hadoop.Dir + "/127.*")) {
		_ = filepath.WalkDir(node, func(path string, _ fs.DirEntry, _ error) error { // YARN removes files meanwhile.
			if name := filepath.Base(path); name == "launch_container.sh" || strings.Contains(path, "/logs/") {
				content, _ := os.ReadFile(path)
				if scripts += bytes.Count(content, []byte(cluster.RoleVariable)); bytes.Contains(content, base64.StdEncoding.AppendEncode(nil, secret[:])) {
					s.Errorf("%s has the secret", path)
				}
			}
			return nil
		})
	}
	folder := must(storage.Glob(s.Context(), staged))[0].Path
	s.Setenv("HADOOP_USER_NAME", "stranger")
	storage.Configure(nil)
	if _, err := storage.ListInput(s.Context(), folder); !errors.Is(err, fs.ErrPermission) || scripts == 0 {
		s.Errorf("another user gets %v; %d scripts were searched", err, scripts)
	}
	s.Setenv("HADOOP_USER_NAME", "")
}
