package scheduler

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime/debug"

	"github.com/gosql/gosql/internal/memory"
)

// Work is what each task of a stage does. It is plain data, so that it can travel.
type Work interface {
	// Run computes task.First and whatever task.Claim adds. A map stage's result is a MapOutput.
	Run(task *Task) (any, error)
}

// Task is one attempt at some partitions of a stage, as its Work sees it.
type Task struct {
	ID      int64 // unique in the application
	Context context.Context
	Budget  *memory.Budget
	Inputs  []Input
	First   int
	// Claim returns one more partition, greater than all before it.
	Claim func() (partition int, ok bool)
	// Updates is what the task added to accumulators. The backend has it, and Metrics, set before it reports the result.
	Updates []Counted
	Metrics Metrics
	// Kept lists the partitions that the task has persisted in its process.
	Kept []Kept
}

// Input is the whole output of a parent stage, in order of each task's first partition.
type Input struct {
	Stage   int64
	Version int
	// Outputs are the map tasks' own results, or else a Fetched for each that lies in another process.
	Outputs []any
}

// Sized is a map output as the driver knows it.
type Sized interface{ Bytes(partition int) int64 }

// MapOutput is a map output as its executor knows it.
type MapOutput interface {
	Sized
	Encode(partition int, w io.Writer) error
}

// Fetched is a map output as a reader in another process knows it.
type Fetched interface {
	// Has reports whether a partition has anything in it.
	Has(partition int) bool
	// Fetch asks for what Encode writes, until ctx ends. A failure comes from Read, as a *FetchError.
	Fetch(ctx context.Context, partition int) io.Reader
}

// FetchError reports that an executor's map output could not be read. It is not
// charged to the task: the scheduler computes that executor's outputs again.
type FetchError struct {
	Executor string
	Cause    error
}

func (e *FetchError) Error() string {
	return fmt.Sprintf("cannot fetch shuffle data from executor %s: %v", e.Executor, e.Cause)
}

func (e *FetchError) Unwrap() error { return e.Cause }

// PanicError is a panic in a task.
type PanicError struct {
	Value string
	Stack string
	Cause error // the value, if it was an error
}

func (e *PanicError) Error() string { return "panic in a task: " + e.Value + "\n\n" + e.Stack }

func (e *PanicError) Unwrap() error { return e.Cause }

func recovered(value any) *PanicError {
	cause, _ := value.(error)
	return &PanicError{Value: fmt.Sprint(value), Stack: string(debug.Stack()), Cause: cause}
}

// Execute calls run and then done, exactly once, even if run panics or ends its goroutine.
func Execute(run func() (any, error), done func(result any, err error)) {
	var result any
	err := errGoexit
	defer func() {
		if value := recover(); value != nil {
			err = recovered(value)
		}
		done(result, err)
	}()
	result, err = run()
}

// Guard calls a user's function on the driver, and returns its panic as a task's.
func Guard(f func()) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = recovered(value)
		}
	}()
	f()
	return nil
}

var errGoexit = errors.New("a task called runtime.Goexit")

// Discard frees a task's result that nobody will receive, if it has a Release method.
func Discard(result any) {
	if held, ok := result.(interface{ Release() }); ok && !isNilPointer(result) {
		held.Release()
	}
}

func isNilPointer(value any) bool {
	v := reflect.ValueOf(value)
	return v.Kind() == reflect.Pointer && v.IsNil()
}
