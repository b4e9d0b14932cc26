package rdd

import (
	"context"
	"fmt"
	"slices"

	"github.com/gosql/gosql/internal/scheduler"
)

// Consumer defines what the tasks of a job do with their elements. It is plain data.
type Consumer[T, R any] interface {
	Start(task *Task) (Sink[T, R], error)
}

// Sink takes the elements of all the partitions that one task claims.
type Sink[T, R any] interface {
	// Write takes a chunk that is valid until it returns. An empty partition may have none.
	Write(partition int, chunk []T) error
	// Finish returns the task's result, after its reader is closed. If the job does
	// not deliver that very value, and it has a method Release(), that is called.
	Finish() (R, error)
	// Abort frees what the sink holds if the task fails or panics, or Finish does.
	Abort()
}

// Consume runs a job on some partitions, or on all if partitions is nil. It
// starts about one task a core, which claims partitions in ascending order as
// it goes and feeds them to one sink. It returns one result a task, in order
// of their first partitions. When it returns, no task of the job is running.
func (r *RDD[T]) Consume[R any](ctx context.Context, partitions []int, c Consumer[T, R]) ([]R, error) {
	return resultsOf[R](runStage(ctx, r, partitions, &consumeWork[T, R]{input: r, consumer: c}))
}

func runStage(ctx context.Context, r node, partitions []int, work scheduler.Work) ([]any, error) {
	spec, surveys, err := stageSpec(r, partitions, work, scheduler.NoOutputs)
	if err == nil {
		err = runSurveys(ctx, surveys)
	}
	if err != nil {
		return nil, err
	}
	return r.Context().scheduler.Run(ctx, r.Context().scheduler.NewStage(spec))
}

func resultsOf[R any](values []any, err error) ([]R, error) {
	if err != nil {
		return nil, err
	}
	results := make([]R, len(values))
	for i, value := range values {
		if value != nil { // A nil interface is R's zero value.
			results[i] = value.(R)
		}
	}
	return results, nil
}

// stageSpec describes a stage that ends in r, and returns the surveys that must come before it.
func stageSpec(r node, partitions []int, work scheduler.Work, outputs int) (scheduler.StageSpec, []*survey, error) {
	needs, err := needsOf(r)
	if err == nil {
		partitions, err = ascending(partitions, r.NumPartitions())
	}
	asked := here()
	return scheduler.StageSpec{
		Work: work, Partitions: partitions, Parents: needs.stages, Outputs: outputs, Locations: r.PreferredLocations, Pins: needs.pins,
		Unrepeatable: needs.erratic || needs.heedsOrder && len(needs.stages) > 0, // A shuffle gives its elements in no set order.
		Describe:     func() scheduler.Description { return describeStage(r, asked) },
	}, needs.surveys, err
}

// between returns the numbers from start up to end.
func between(start, end int) []int {
	numbers := make([]int, end-start)
	for i := range numbers {
		numbers[i] = start + i
	}
	return numbers
}

// ascending returns the chosen partitions of count, sorted. Nil chooses all.
func ascending(chosen []int, count int) ([]int, error) {
	if chosen == nil {
		return between(0, count), nil
	}
	chosen = slices.Sorted(slices.Values(chosen))
	for i, partition := range chosen {
		if partition < 0 || partition >= count {
			return nil, fmt.Errorf("there is no partition %d in an RDD of %d partitions", partition, count)
		}
		if i > 0 && partition == chosen[i-1] {
			return nil, fmt.Errorf("partition %d is chosen twice", partition)
		}
	}
	return chosen, nil
}

type consumeWork[T, R any] struct {
	input    *RDD[T]
	consumer Consumer[T, R]
}

func (w *consumeWork[T, R]) Run(run *scheduler.Task) (any, error) {
	task := &Task{run}
	sink, err := w.consumer.Start(task)
	if err != nil {
		return nil, err
	}
	finished := false
	defer func() {
		if !finished {
			sink.Abort()
		}
	}()
	err = read(w.input, task, func(reader Reader[T]) error {
		var current int
		write := unlessCancelled(task, func(chunk []T) error { return sink.Write(current, chunk) })
		for current = range task.partitions() {
			if err := reader.Compute(current, write); err != nil {
				return err
			}
		}
		return task.Context().Err()
	})
	if err != nil {
		return nil, err
	}
	result, err := sink.Finish()
	finished = err == nil
	return result, err
}
