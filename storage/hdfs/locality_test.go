//go:build integration

package hdfs_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/scheduler"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/internal/storagetest"
	"github.com/gosql/gosql/storage/internal/textfile"
)

// oneHost is a cluster of one slot on a DataNode's host. It notes the partitions that its tasks take.
type oneHost struct {
	name   string
	budget *memory.Budget
	taken  []int
}

func (h *oneHost) Start(s *scheduler.Scheduler) error {
	s.AddExecutor(scheduler.Executor{ID: h.name, Host: h.name, Slots: 1})
	return nil
}

func (h *oneHost) Launch(launch *scheduler.Launch) {
	claim := launch.Claim
	launch.Budget, h.taken = h.budget, append(h.taken, launch.First)
	launch.Claim = func() (partition int, ok bool) {
		if partition, ok = claim(); ok {
			h.taken = append(h.taken, partition)
		}
		return partition, ok
	}
	go scheduler.Execute(func() (any, error) { return launch.Run(launch.Work) }, launch.Done)
}

func (*oneHost) InProcess() bool                                     { return false }
func (*oneHost) Prepare(work scheduler.Work) (scheduler.Work, error) { return work, nil }
func (*oneHost) Forget(int64)                                        {}
func (*oneHost) Stop()                                               {}

func tasksTakeTheirOwnBlocksFirst(t *testing.T, _ *miniCluster) {
	const blocks, blockSize, line = 40, 16 << 10, "fifteen letters\n"
	defer func(size int64) { textfile.SplitBytes = size }(textfile.SplitBytes)
	textfile.SplitBytes = blockSize
	host := &oneHost{name: "node1"}
	scheduler.RegisterMaster("one-host", func(_ string, budget *memory.Budget) (scheduler.Master, error) {
		host.budget = budget
		return scheduler.Master{Backend: host, Parallelism: 1, MaxFailures: 1}, nil
	})
	c := storagetest.NewContext(t, "spark.master", "one-host", "spark.hadoop.dfs.replication", "2", "spark.hadoop.dfs.blocksize", fmt.Sprint(blockSize))
	folder := storagetest.NewFolder(t, root)
	const lines = blocks * blockSize / len(line)
	info := folder.Write("lines", bytes.Repeat([]byte(line), lines))
	var own []int
	for block := range int64(blocks) {
		if slices.Contains(storage.Hosts(t.Context(), info, block*blockSize, (block+1)*blockSize), host.name) {
			own = append(own, int(block))
		}
	}
	if len(own) == 0 || own[len(own)-1] == len(own)-1 {
		t.Fatalf("the blocks %v are those that any task would take first", own)
	}
	wantOwnFirst := func(reader string) {
		if len(host.taken) < blocks || !slices.Equal(host.taken[:len(own)], own) {
			t.Errorf("%s took the partitions %v, and its host has the blocks %v", reader, host.taken, own)
		}
		host.taken = nil
	}

	_, err := c.TextFile(info.Path).Map(strings.ToUpper).Cache().Distinct(1).Count(t.Context())
	must(t, err)
	wantOwnFirst("an RDD")
	folder.NewSession(c).Want(fmt.Sprintf("SELECT string(count(*)) FROM text.`%s` WHERE value LIKE 'f%%'", info.Path), fmt.Sprint(lines))
	wantOwnFirst("a query")
}
