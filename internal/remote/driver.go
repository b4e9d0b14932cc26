package remote

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/scheduler"
)

// Driver is the half of a scheduler.Backend that all clusters share. The other half is Start and Stop.
type Driver struct {
	scheduler *scheduler.Scheduler
	decoding  context.Context

	mu        sync.Mutex
	executors map[string]Link
	tasks     map[int64]*scheduler.Launch
}

// NewDriver returns a driver with no executors.
func NewDriver(s *scheduler.Scheduler) *Driver {
	find := func(id int64) (*scheduler.Broadcast, error) { return s.FindBroadcast(id), nil }
	return &Driver{
		scheduler: s, decoding: scheduler.WithBroadcasts(context.Background(), find),
		executors: map[string]Link{}, tasks: map[int64]*scheduler.Launch{},
	}
}

// Connect adds an executor.
func (d *Driver) Connect(e scheduler.Executor, link Link) {
	d.mu.Lock()
	d.executors[e.ID] = link
	d.mu.Unlock()
	d.scheduler.AddExecutor(e)
}

// Disconnect reports an executor lost. Its Link must fail from now on, also in calls under way.
func (d *Driver) Disconnect(id string) {
	d.mu.Lock()
	delete(d.executors, id)
	d.mu.Unlock()
	d.scheduler.RemoveExecutor(id)
}

// Serve answers an executor's request.
func (d *Driver) Serve(request []byte) []byte { return serve(d.decoding, d, request) }

func (d *Driver) ask[R any](executor string, r request[*Executor]) (answer R, err error) {
	d.mu.Lock()
	link := d.executors[executor]
	d.mu.Unlock()
	if link == nil {
		return answer, fmt.Errorf("executor %s is lost", executor)
	}
	return call[R](d.decoding, func(request []byte) ([]byte, error) {
		reply, err := link(request)
		if err != nil {
			d.Disconnect(executor)
			return nil, fmt.Errorf("executor %s is lost: %w", executor, err)
		}
		return reply, nil
	}, r)
}

func (*Driver) InProcess() bool { return false }

func (*Driver) Prepare(work scheduler.Work) (scheduler.Work, error) {
	data, err := codec.Marshal(work)
	return encodedWork(data), err
}

func (d *Driver) Launch(launch *scheduler.Launch) {
	d.mu.Lock()
	d.tasks[launch.ID] = launch
	d.mu.Unlock()
	go func() {
		result, err := d.run(launch)
		d.mu.Lock()
		delete(d.tasks, launch.ID)
		d.mu.Unlock()
		launch.Done(result, err)
	}()
}

func (d *Driver) run(launch *scheduler.Launch) (any, error) {
	r := runTask{id: launch.ID, work: launch.Work.(encodedWork), first: launch.First, outputs: launch.Outputs}
	for _, input := range launch.Inputs {
		located := locatedInput{stage: input.Stage}
		for _, output := range input.Outputs {
			located.outputs = append(located.outputs, output.(*heldOutput).location)
		}
		r.inputs = append(r.inputs, located)
	}
	data, err := d.ask[[]byte](launch.Executor, r)
	if err != nil {
		return nil, err
	}
	decoded, err := codec.Unmarshal(d.decoding, data)
	if err != nil {
		return nil, err
	}
	ended := decoded.(outcome)
	if launch.Updates, launch.Metrics = ended.updates, ended.metrics; launch.Outputs != scheduler.NoOutputs {
		return &heldOutput{driver: d, location: location{launch.Executor, launch.ID}, sizes: ended.sizes}, nil
	}
	return ended.result, nil
}

func (d *Driver) Forget(broadcast int64) {
	d.mu.Lock()
	executors := slices.Collect(maps.Keys(d.executors))
	d.mu.Unlock()
	for _, executor := range executors {
		_, _ = d.ask[any](executor, forgetBroadcast{broadcast}) // A lost executor holds nothing.
	}
}

func (d *Driver) task(id int64) (*scheduler.Launch, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	launch, ok := d.tasks[id]
	return launch, ok
}

// location is where the output of a map task lies.
type location struct {
	executor string
	task     int64
}

// heldOutput is the driver's handle on an executor's map output.
type heldOutput struct {
	driver   *Driver
	location location
	sizes    []int64
}

func (o *heldOutput) Bytes(partition int) int64 { return o.sizes[partition] }

func (o *heldOutput) Release() {
	_, _ = o.driver.ask[any](o.location.executor, releaseOutput{o.location.task}) // A lost executor holds nothing.
}

// claimPartition is answered by a partition, or nil.
type claimPartition struct{ task int64 }

func (r claimPartition) answer(d *Driver) (any, error) {
	if launch, ok := d.task(r.task); ok {
		if partition, ok := launch.Claim(); ok {
			return &partition, nil
		}
	}
	return nil, nil
}

// awaitEnd is answered once a task is cancelled or done. As the executor asks,
// a cancellation cannot overtake its task, and the driver's death cancels too.
type awaitEnd struct{ task int64 }

func (r awaitEnd) answer(d *Driver) (any, error) {
	if launch, ok := d.task(r.task); ok {
		<-launch.Context.Done()
	}
	return nil, nil
}

// fetchBroadcast is answered by the value, or nil if it has been released.
type fetchBroadcast struct{ id int64 }

func (r fetchBroadcast) answer(d *Driver) (any, error) {
	return d.scheduler.FindBroadcast(r.id).Value(), nil
}

// fetchOutput is answered by an encoded partition.
type fetchOutput struct {
	location  location
	partition int
}

func (r fetchOutput) answer(d *Driver) (any, error) {
	return d.ask[[]byte](r.location.executor, encodeOutput{r.location.task, r.partition})
}
