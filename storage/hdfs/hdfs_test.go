//go:build integration

package hdfs_test

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/hadooptest"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/internal/storagetest"
)

const root = "hdfs:///test"

var must = storagetest.Must

func TestHDFS(t *testing.T) {
	cluster := hadooptest.Start(t, "HDFS")
	run := func(name string, test func(*testing.T, *hadooptest.Cluster)) {
		t.Run(name, func(t *testing.T) {
			storage.Configure(nil)
			test(t, cluster)
		})
	}
	run("contract", func(t *testing.T, _ *hadooptest.Cluster) { storagetest.TestFileSystem(t, root) })
	run("tables", func(t *testing.T, _ *hadooptest.Cluster) { storagetest.TestTables(t, root) })
	run("lineCountOfManyBlocks", lineCountOfManyBlocks)
	run("splitsCarryTheirHosts", splitsCarryTheirHosts)
	run("refusals", refusals)
	run("failover", failover)
	run("dataNodeLostInARead", dataNodeLostInARead)
	run("dataNodeLostInAWrite", dataNodeLostInAWrite)
}

func lineCountOfManyBlocks(t *testing.T, _ *hadooptest.Cluster) {
	c, folder := storagetest.NewContext(t, "spark.hadoop.dfs.blocksize", "128k"), storagetest.NewFolder(t, root)
	folder.WriteLines()
	if blocks := c.TextFile(folder.Path("input.txt")).NumPartitions(); blocks < 70 {
		t.Fatalf("the file has %d blocks", blocks)
	}
	must(t, folder.CountLines(c))
	folder.WantCounts()
}

func splitsCarryTheirHosts(t *testing.T, _ *hadooptest.Cluster) {
	const blocks = 30
	c := storagetest.NewContext(t, "spark.hadoop.dfs.replication", "2", "spark.hadoop.dfs.blocksize", "16k")
	info := storagetest.NewFolder(t, root).Write("lines", bytes.Repeat([]byte("fifteen letters\n"), blocks<<10))
	lines := c.TextFile(info.Path).Map(strings.ToUpper)
	if got := lines.NumPartitions(); got != blocks {
		t.Fatalf("got %d partitions", got)
	}
	places := map[string]bool{}
	for partition := range blocks {
		hosts := slices.Sorted(slices.Values(lines.PreferredLocations(partition)))
		place := strings.Join(hosts, " ")
		if places[place] = true; !slices.Contains([]string{"node0 node1", "node0 node2", "node1 node2"}, place) {
			t.Errorf("partition %d prefers %q", partition, hosts)
		}
	}
	if len(places) == 1 {
		t.Errorf("every partition prefers %v", places)
	}
}

func refusals(t *testing.T, cluster *hadooptest.Cluster) {
	folder := storagetest.NewFolder(t, root)
	cluster.Do(t, "erasure-code "+strings.TrimPrefix(folder.URL, "hdfs://mini"))
	if _, err := folder.Create(t.Context(), folder.Path("file")); err == nil || !strings.Contains(err.Error(), "erasure coding") {
		t.Errorf("got %v", err)
	}
	t.Setenv("HADOOP_USER_NAME", "stranger")
	storage.Configure(nil)
	if _, err := storage.CreateOutput(t.Context(), root+"/forbidden"); !errors.Is(err, fs.ErrPermission) || !strings.Contains(err.Error(), "/test/forbidden") {
		t.Errorf("got %v", err)
	}
}

func failover(t *testing.T, cluster *hadooptest.Cluster) {
	c, folder := storagetest.NewContext(t), storagetest.NewFolder(t, root)
	folder.WriteLines()
	cluster.Do(t, "failover")
	must(t, folder.CountLines(c))
	cluster.Do(t, "failover")
	must(t, folder.Publish(t.Context(), folder.Path("record"), []byte("x")))
	folder.WantCounts()
}

func dataNodeLostInARead(t *testing.T, cluster *hadooptest.Cluster) {
	// The block is larger than a socket's buffers, and one of the streams is likely to come from the lost node.
	storage.Configure(map[string]string{"spark.hadoop.dfs.blocksize": "64m"})
	folder, data := storagetest.NewFolder(t, root), storagetest.RandomBytes(48<<20)
	info := folder.Write("file", data)
	var files []storage.File
	for range 12 {
		file, err := folder.Open(t.Context(), info)
		must(t, err)
		defer file.Close()
		_, err = file.ReadAt(make([]byte, 1000), 0)
		must(t, err)
		files = append(files, file)
	}
	cluster.Do(t, "stop")
	defer cluster.Do(t, "restart")
	rest := make([]byte, len(data)-1000)
	for _, file := range files {
		clear(rest)
		if n, err := file.ReadAt(rest, 1000); err != nil || !bytes.Equal(rest, data[1000:]) {
			t.Fatalf("got %d bytes, %v", n, err)
		}
	}
}

func dataNodeLostInAWrite(t *testing.T, cluster *hadooptest.Cluster) {
	c, folder := storagetest.NewContext(t), storagetest.NewFolder(t, root)
	folder.WriteLines()
	file, err := folder.Create(t.Context(), folder.Path("broken"))
	must(t, err)
	_, err = file.Write(storagetest.RandomBytes(1500 << 10))
	must(t, err)
	cluster.Do(t, "stop")
	_, _ = file.Write(storagetest.RandomBytes(3 << 20)) // Close must notice, even if the caller does not.
	if err := file.Close(); err == nil {
		t.Error("the file was closed as whole")
	}
	if err := folder.CountLines(c); err == nil {
		t.Error("a job wrote through the lost node")
	}
	folder.WantNames("", "input.txt")

	cluster.Do(t, "notice")
	must(t, folder.CountLines(c))
	folder.WantCounts()
}
