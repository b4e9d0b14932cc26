package scheduler

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// crowd is a backend of many executors, whose tasks end in a random order.
type crowd struct {
	*simulation // for what does nothing
	mu          sync.Mutex
	running     []*Launch
}

func (c *crowd) Launch(launch *Launch) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running = append(c.running, launch)
}

type tally struct{ tasks, losses, local, remote int }

// runCrowd runs a map stage whose partitions lie on three hosts each, and one that reads it. Tasks claim nothing if single is set.
func runCrowd(t *testing.T, executors, partitions int, single bool) (n tally) {
	random, c := rand.New(rand.NewPCG(1, 2)), &crowd{simulation: &simulation{}}
	s, _ := New(Master{Backend: c, MaxFailures: 4, LocalityWait: 3 * time.Second, Exclusion: time.Hour})
	s.Listen(func(e Event) { n.local, n.remote = n.local+e.Local, n.remote+e.Remote })
	hosts, hostOf := make([]string, executors), map[string]string{}
	add := func(host string) {
		id := fmt.Sprint(len(hostOf))
		hostOf[id] = host
		s.AddExecutor(Executor{ID: id, Host: host, Slots: 4})
	}
	for i := range hosts {
		hosts[i] = fmt.Sprint("host", i)
		add(hosts[i])
	}
	all := make([]int, partitions)
	for i := range all {
		all[i] = i
	}
	scan := s.NewStage(StageSpec{Work: noWork{}, Partitions: all, Outputs: 1, Locations: func(int) []string {
		return []string{hosts[random.IntN(executors)], hosts[random.IntN(executors)], hosts[random.IntN(executors)]}
	}})
	var results []any
	var err error
	go func() {
		results, err = s.Run(t.Context(), s.NewStage(StageSpec{Work: noWork{}, Partitions: all[:partitions/10], Parents: []*Stage{scan}, Outputs: NoOutputs}))
	}()
	synctest.Wait()
	lost, claimed := map[string]bool{}, map[int64]int{}
	for step := 1; len(c.running) > 0; step++ {
		i := random.IntN(len(c.running))
		task := c.running[i]
		if step%(partitions/20) == 0 && step <= partitions+partitions/20 && !lost[task.Executor] {
			lost[task.Executor], n.losses = true, n.losses+1
			s.RemoveExecutor(task.Executor)
			add(hostOf[task.Executor])
		}
		if claimed[task.ID]++; !single {
			if _, more := task.Claim(); more {
				continue
			}
		}
		c.running[i], c.running, n.tasks = c.running[len(c.running)-1], c.running[:len(c.running)-1], n.tasks+1
		if lost[task.Executor] {
			task.Done(nil, errTask)
		} else {
			task.Done(claimed[task.ID], nil)
		}
	}
	s.Stop()
	computed := 0
	for _, result := range results {
		computed += result.(int)
	}
	if err != nil || computed != partitions/10 {
		t.Errorf("got %v and %d partitions", err, computed)
	}
	return n
}

// With -v it prints the scheduler's cost.
func TestAThousandExecutors(t *testing.T) {
	for _, single := range []bool{true, false} {
		const executors, partitions = 1000, 100_000
		var n tally
		began := time.Now()
		synctest.Test(t, func(t *testing.T) { n = runCrowd(t, executors, partitions, single) })
		spent := time.Since(began)
		t.Logf("%+v in %v: %v a task, %v a partition", n, spent, spent/time.Duration(n.tasks), spent/(partitions*11/10))
		if single && n.tasks < partitions || n.losses < 10 || n.local < 99*n.remote || n.local < partitions {
			t.Errorf("got %+v", n)
		}
	}
}
