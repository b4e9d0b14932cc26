// Package hadooptest runs real Hadoop servers for tests. It needs Java and Maven.
package hadooptest

import (
	"bufio"
	"bytes"
	"embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Cluster is one of the Java programs in testdata. It ends with its input, and so with this process.
type Cluster struct {
	Dir string // has its configuration, data and logs

	commands io.WriteCloser
	answers  *bufio.Scanner
	log      string
}

//go:embed testdata
var sources embed.FS

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ClassPath gets Hadoop from Maven.
func ClassPath(t *testing.T) string {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, sources))
	classPathFile := filepath.Join(dir, "classpath")
	maven := exec.Command("mvn", "--batch-mode", "--quiet", "--file", dir+"/testdata/pom.xml", "dependency:build-classpath", "-Dmdep.outputFile="+classPathFile)
	if output, err := maven.CombinedOutput(); err != nil {
		t.Fatalf("cannot get Hadoop: %v\n%s", err, output)
	}
	classPath, err := os.ReadFile(classPathFile)
	must(t, err)
	return string(bytes.TrimSpace(classPath))
}

// Start runs HDFS or YARN, by that name, and points HADOOP_CONF_DIR at it.
func Start(t *testing.T, name string) *Cluster {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, sources))
	host, err := os.Hostname()
	must(t, err)
	must(t, os.WriteFile(dir+"/hosts", []byte("127.0.0.1 localhost "+host+"\n"), 0o600)) // So Java asks no name server.
	c := &Cluster{Dir: dir, log: filepath.Join(dir, "log")}
	log, err := os.Create(c.log)
	must(t, err)
	defer log.Close()
	java := exec.Command("java", "-Xmx1g", "-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir="+dir, "-Dhadoop.log.dir="+dir,
		"-Djdk.net.hosts.file="+dir+"/hosts", "--add-opens=java.base/java.lang=ALL-UNNAMED",
		"--class-path", ClassPath(t)+":"+dir+"/testdata", dir+"/testdata/"+name+".java", dir)
	java.Stderr = log
	c.commands, err = java.StdinPipe()
	must(t, err)
	output, err := java.StdoutPipe()
	must(t, err)
	c.answers = bufio.NewScanner(output)
	must(t, java.Start())
	t.Cleanup(func() {
		_ = java.Process.Kill() // It may have exited.
		_ = java.Wait()
	})
	c.await(t)
	t.Setenv("HADOOP_CONF_DIR", dir)
	t.Setenv("HADOOP_USER_NAME", "")
	return c
}

// Do gives the program a command, and waits until that is done.
func (c *Cluster) Do(t *testing.T, command string) {
	t.Helper()
	fmt.Fprintln(c.commands, command)
	c.await(t)
}

func (c *Cluster) await(t *testing.T) {
	t.Helper()
	for c.answers.Scan() {
		if c.answers.Text() == "done" {
			return
		}
	}
	log, _ := os.ReadFile(c.log)
	t.Fatalf("the mini cluster has ended:\n%s", log[max(0, len(log)-4000):])
}
