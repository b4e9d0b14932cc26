package scheduler

// Backend runs tasks on executors. The scheduler holds no lock while it calls one.
type Backend interface {
	// Start connects the backend, which reports its executors to s from then on.
	Start(s *Scheduler) error
	// InProcess reports whether tasks are goroutines of the driver.
	InProcess() bool
	// Prepare readies a stage's work for launches. An error refuses the job before any task runs.
	Prepare(work Work) (Work, error)
	// Launch starts a task without waiting for it.
	Launch(launch *Launch)
	// Forget drops the executors' copies of a broadcast.
	Forget(broadcast int64)
	// Stop ends the executors. No task is running by then.
	Stop()
}

// Executor is a place to run tasks.
type Executor struct {
	ID    string
	Host  string
	Slots int
}

// Launch is an order to run one task.
type Launch struct {
	Task     // whose Budget is the backend's to set
	Executor string
	Stage    int64
	Work     Work // as Prepare returned it
	// Outputs is the number of partitions that a map stage writes, or NoOutputs.
	Outputs int
	// Done must be called exactly once, when the task has stopped or its executor is lost.
	Done func(result any, err error)
}

// NoOutputs marks a stage whose results go to the driver.
const NoOutputs = -1
