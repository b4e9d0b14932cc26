package scheduler

import "time"

// Master is what a master URL stands for.
type Master struct {
	Backend     Backend
	Parallelism int
	Policy
}

// Policy is how patient a scheduler is.
type Policy struct {
	MaxFailures int // a partition's failure of this number ends the job
	// LocalityWait is how long a stage leaves slots idle, so that its partitions run where they lie.
	LocalityWait time.Duration
	// Exclusion, unless 0, is how long an executor that keeps failing gets no tasks.
	Exclusion   time.Duration
	Speculation *Speculation // nil switches it off
}

// Backend runs tasks on executors. The scheduler holds no lock while it calls one.
type Backend interface {
	// Start connects the backend, which reports its executors to s from then on.
	Start(s *Scheduler) error
	// InProcess reports whether tasks are goroutines of the driver.
	InProcess() bool
	// Prepare readies a stage for launches, and is told how many of its partitions
	// lie at each location. An error refuses the job before any task runs.
	Prepare(work Work, lying map[string]int) (Prepared, error)
	// Launch starts a task without waiting for it.
	Launch(launch *Launch)
	// Forget drops the executors' copies of a broadcast.
	Forget(broadcast int64)
	// Stop ends the executors. Every task has been cancelled by then.
	Stop()
}

// Prepared is a stage's work in a backend's form.
type Prepared struct {
	Work Work
	// Erratic says that it has a function whose result may depend on more than its arguments.
	Erratic bool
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
	// Round is equal for a stage's launches only if their Inputs are.
	Round int
	Work  Work // as Prepare returned it
	// Outputs is the number of partitions that a map stage writes, or NoOutputs.
	Outputs int
	// ClaimHandful is Claim for a task to which each call costs a round trip. None means the end.
	ClaimHandful func() []int
	// Done must be called exactly once, when the task has stopped or its executor is lost.
	Done func(result any, err error)
}

// NoOutputs marks a stage whose results go to the driver.
const NoOutputs = -1
