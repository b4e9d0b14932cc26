package scheduler

import "github.com/gosql/gosql/internal/memory"

// localBackend runs tasks as goroutines, and passes everything by reference.
type localBackend struct {
	slots  int
	budget *memory.Budget
}

func (b *localBackend) Start(s *Scheduler) error {
	s.AddExecutor(Executor{ID: "driver", Slots: b.slots})
	return nil
}

func (b *localBackend) Launch(launch *Launch) {
	launch.Budget = b.budget
	go Execute(func() (any, error) { return launch.Run(launch.Work) }, launch.Done)
}

func (*localBackend) InProcess() bool                 { return true }
func (*localBackend) Prepare(work Work) (Work, error) { return work, nil }
func (*localBackend) Forget(int64)                    {}
func (*localBackend) Stop()                           {}
