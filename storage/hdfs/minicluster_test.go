//go:build integration

package hdfs_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gosql/gosql/storage/internal/storagetest"
)

// miniCluster is testdata/MiniCluster.java. It ends with its input, and so with this process.
type miniCluster struct {
	commands io.WriteCloser
	answers  *bufio.Scanner
	log      string
}

// startMiniCluster needs Java and Maven, and points HADOOP_CONF_DIR at the cluster.
func startMiniCluster(t *testing.T) *miniCluster {
	dir := t.TempDir()
	classPathFile := filepath.Join(dir, "classpath")
	maven := exec.Command("mvn", "--batch-mode", "--quiet", "--file", "testdata/pom.xml", "dependency:build-classpath", "-Dmdep.outputFile="+classPathFile)
	if output, err := maven.CombinedOutput(); err != nil {
		t.Fatalf("cannot get Hadoop: %v\n%s", err, output)
	}
	classPath, err := os.ReadFile(classPathFile)
	storagetest.Must(t, err)
	c := &miniCluster{log: filepath.Join(dir, "log")}
	log, err := os.Create(c.log)
	storagetest.Must(t, err)
	defer log.Close()
	java := exec.Command("java", "-Xmx1g", "-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir="+dir, "-Dhadoop.log.dir="+dir,
		"--class-path", string(bytes.TrimSpace(classPath)), "testdata/MiniCluster.java", dir)
	java.Stderr = log
	c.commands, err = java.StdinPipe()
	storagetest.Must(t, err)
	output, err := java.StdoutPipe()
	storagetest.Must(t, err)
	c.answers = bufio.NewScanner(output)
	storagetest.Must(t, java.Start())
	t.Cleanup(func() {
		_ = java.Process.Kill() // It may have exited.
		_ = java.Wait()
	})
	c.await(t)
	t.Setenv("HADOOP_CONF_DIR", dir)
	t.Setenv("HADOOP_USER_NAME", "")
	return c
}

func (c *miniCluster) do(t *testing.T, command string) {
	t.Helper()
	fmt.Fprintln(c.commands, command)
	c.await(t)
}

func (c *miniCluster) await(t *testing.T) {
	t.Helper()
	for c.answers.Scan() {
		if c.answers.Text() == "done" {
			return
		}
	}
	log, _ := os.ReadFile(c.log)
	t.Fatalf("the mini cluster has ended:\n%s", log[max(0, len(log)-4000):])
}
