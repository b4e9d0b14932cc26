package remote

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/scheduler"
)

// Executor runs a driver's tasks, and holds their map output and its broadcasts.
type Executor struct {
	driver     Link
	budget     *memory.Budget
	decoding   context.Context
	outputs    sync.Map // from task id to its output
	broadcasts sync.Map // from id to a func that fetches it once
}

// NewExecutor returns an executor that works for a driver.
func NewExecutor(driver Link, budget *memory.Budget) *Executor {
	e := &Executor{driver: driver, budget: budget}
	e.decoding = scheduler.WithBroadcasts(context.Background(), e.findBroadcast)
	return e
}

// Serve answers the driver's request.
func (e *Executor) Serve(request []byte) []byte { return serve(e.decoding, e, request) }

func (e *Executor) ask[R any](r request[*Driver]) (R, error) { return call[R](e.decoding, e.driver, r) }

func (e *Executor) findBroadcast(id int64) (*scheduler.Broadcast, error) {
	fetch, _ := e.broadcasts.LoadOrStore(id, sync.OnceValues(func() (*scheduler.Broadcast, error) {
		value, err := e.ask[any](fetchBroadcast{id})
		if value == nil { // Failed or released: nothing to keep.
			e.broadcasts.Delete(id)
		}
		return scheduler.NewBroadcast(id, value), err
	}))
	return fetch.(func() (*scheduler.Broadcast, error))()
}

// encodedWork is a stage's work as it travels. Each task decodes its own copy.
type encodedWork []byte

func (w encodedWork) Run(task *scheduler.Task) (any, error) {
	work, err := codec.Unmarshal(task.Context, w)
	if err != nil {
		return nil, err
	}
	return work.(scheduler.Work).Run(task)
}

// runTask is answered by an encoded outcome.
type runTask struct {
	id      int64
	work    encodedWork
	first   int
	inputs  []locatedInput
	outputs int
}

type locatedInput struct {
	stage   int64
	outputs []location
}

// outcome is what the driver learns of a task that has succeeded.
type outcome struct {
	result  any     // unless it is a map task
	sizes   []int64 // of a map task's output
	updates []scheduler.Counted
	metrics scheduler.Metrics
}

func (r runTask) answer(e *Executor) (any, error) {
	ended, err := e.run(r)
	if err != nil {
		return nil, err
	}
	if r.outputs == scheduler.NoOutputs {
		defer scheduler.Discard(ended.result)
		return codec.Marshal(ended)
	}
	output := ended.result.(scheduler.Sized)
	ended.result, ended.sizes = nil, make([]int64, r.outputs)
	for partition := range ended.sizes {
		ended.sizes[partition] = output.Bytes(partition)
	}
	data, err := codec.Marshal(ended)
	if err != nil {
		scheduler.Discard(output)
		return nil, err
	}
	e.outputs.Store(r.id, output)
	return data, nil
}

func (e *Executor) run(r runTask) (outcome, error) {
	ctx, cancel := context.WithCancel(e.decoding)
	defer cancel()
	go func() {
		_, _ = e.ask[any](awaitEnd{r.id}) // A lost driver ends the task too.
		cancel()
	}()
	var claimErr error
	task := &scheduler.Task{ID: r.id, Context: ctx, Budget: e.budget, First: r.first, Claim: func() (int, bool) {
		var partition *int
		if partition, claimErr = e.ask[*int](claimPartition{r.id}); partition == nil {
			return 0, false
		}
		return *partition, true
	}}
	for _, located := range r.inputs {
		input := scheduler.Input{Stage: located.stage}
		for _, at := range located.outputs {
			input.Outputs = append(input.Outputs, &fetchedOutput{e, at})
		}
		task.Inputs = append(task.Inputs, input)
	}
	result, err := task.Run(r.work)
	if err == nil && claimErr != nil { // The driver may have granted a partition that was not computed.
		scheduler.Discard(result)
		return outcome{}, claimErr
	}
	return outcome{result: result, updates: task.Updates, metrics: task.Metrics}, err
}

// fetchedOutput is a map output as a task on an executor reads it.
type fetchedOutput struct {
	executor *Executor
	location location
}

func (o *fetchedOutput) Encode(partition int, w io.Writer) error {
	data, err := o.executor.ask[[]byte](fetchOutput{o.location, partition})
	if err != nil {
		return &scheduler.FetchError{Executor: o.location.executor, Cause: err}
	}
	_, err = w.Write(data)
	return err
}

type encodeOutput struct {
	task      int64
	partition int
}

func (r encodeOutput) answer(e *Executor) (any, error) {
	output, ok := e.outputs.Load(r.task)
	if !ok {
		return nil, fmt.Errorf("the output of task %d is gone", r.task)
	}
	var data bytes.Buffer
	err := output.(scheduler.Encodable).Encode(r.partition, &data)
	return data.Bytes(), err
}

type releaseOutput struct{ task int64 }

func (r releaseOutput) answer(e *Executor) (any, error) {
	if output, ok := e.outputs.LoadAndDelete(r.task); ok {
		scheduler.Discard(output)
	}
	return nil, nil
}

type forgetBroadcast struct{ id int64 }

func (r forgetBroadcast) answer(e *Executor) (any, error) {
	if fetch, ok := e.broadcasts.LoadAndDelete(r.id); ok {
		b, _ := fetch.(func() (*scheduler.Broadcast, error))() // After an error it has no value.
		if holder, ok := b.Value().(scheduler.Holder); ok {
			holder.FreeCopy()
		}
	}
	return nil, nil
}
