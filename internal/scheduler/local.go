package scheduler

import (
	"runtime"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/memory"
)

// LocalMaster returns the master of local, local[N], local[*] or local[N,F]. The budget is the driver's.
func LocalMaster(url string, budget *memory.Budget) (_ Master, ok bool) {
	if url == "local" {
		url = "local[1]"
	}
	inner, opens := strings.CutPrefix(url, "local[")
	inner, closes := strings.CutSuffix(inner, "]")
	threads, failures, retries := strings.Cut(inner, ",")
	slots, maxFailures := runtime.GOMAXPROCS(0), 1
	if threads = strings.TrimSpace(threads); threads != "*" {
		slots = count(threads)
	}
	if retries {
		maxFailures = count(strings.TrimSpace(failures))
	}
	master := Master{Backend: &localBackend{slots: slots, budget: budget}, Parallelism: slots, MaxFailures: maxFailures}
	return master, opens && closes && slots > 0 && maxFailures > 0
}

// count returns 0 for text that is no count.
func count(text string) int {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0
	}
	return int(n)
}

// localBackend runs tasks as goroutines, and passes everything by reference.
type localBackend struct {
	slots  int
	budget *memory.Budget
}

func (b *localBackend) Start(s *Scheduler) error {
	s.AddExecutor(Executor{ID: "driver", Slots: b.slots})
	return nil
}

func (*localBackend) Prepare(work Work, _ map[string]int) (Prepared, error) {
	return Prepared{Work: work}, nil
}

func (b *localBackend) Launch(launch *Launch) {
	launch.Budget = b.budget
	go Execute(func() (any, error) { return launch.Run(launch.Work) }, launch.Done)
}

func (*localBackend) InProcess() bool { return true }
func (*localBackend) Forget(int64)    {}
func (*localBackend) Stop()           {}
