package rdd_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/rdd"
)

// batch is an element like a query's: behind a pointer, and reused by its source.
type batch struct {
	columns [][]int
	label   fmt.Stringer
}

type label struct{ partition int }

func (l *label) String() string { return fmt.Sprint("p", l.partition) }

type batches struct{ partitions int }

func (s batches) NumPartitions() int           { return s.partitions }
func (batches) Dependencies() []rdd.Dependency { return nil }

func (batches) Open(*rdd.Task) (rdd.Reader[*batch], error) {
	reused := &batch{columns: [][]int{{0}}}
	return rdd.ComputeFunc[*batch](func(partition int, emit func([]*batch) error) error {
		reused.columns[0][0], reused.label = partition, &label{partition}
		return emit([]*batch{reused})
	}), nil
}

var mapTasks atomic.Int64

// byParity shuffles each batch's first value. It fails on the value failAt, or in Finish if that is -1.
type byParity struct{ failAt int }

func (byParity) NumPartitions() int { return 2 }

func (s byParity) Start(task *rdd.Task) (rdd.Sink[*batch, rdd.MapOutput[int]], error) {
	mapTasks.Add(1)
	output := &parityOutput{failAt: s.failAt, task: task, reservation: task.Budget().Reserve()}
	output.reservation.Resize(1)
	return output, nil
}

func (byParity) Decode(r io.Reader, emit func([]int) error) error {
	data, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	values, err := codec.Unmarshal(context.Background(), data)
	if err != nil {
		return err
	}
	return emit(values.([]int))
}

type parityOutput struct {
	failAt      int
	task        *rdd.Task // which must not keep the shuffle reachable
	values      [2][]int
	reservation *memory.Reservation
}

var errSink = errors.New("the sink fails")

func (o *parityOutput) Write(partition int, chunk []*batch) error {
	value := chunk[0].columns[0][0]
	if value == o.failAt {
		return errSink
	}
	o.values[value%2] = append(o.values[value%2], partition)
	return nil
}

func (o *parityOutput) Finish() (rdd.MapOutput[int], error) {
	if o.failAt == -1 {
		return nil, errSink
	}
	return o, nil
}

func (o *parityOutput) Abort()                                   { o.Release() }
func (o *parityOutput) Release()                                 { o.reservation.Release() }
func (o *parityOutput) Bytes(p int) int64                        { return int64(len(o.values[p])) }
func (o *parityOutput) Read(p int, emit func([]int) error) error { return emit(o.values[p]) }

func (o *parityOutput) Encode(p int, w io.Writer) error {
	data, err := codec.Marshal(o.values[p])
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

const never = -2

func TestCollectCopiesReusedElements(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		for i, b := range collect(t, rdd.New(c, batches{6})) {
			if b.columns[0][0] != i || b.label.String() != fmt.Sprint("p", i) {
				t.Errorf("batch %d is %v", i, b)
			}
		}
	})
}

func TestOwnShuffle(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		shuffle := rdd.NewShuffle(rdd.New(c, batches{7}), byParity{never})
		if sizes, err := shuffle.Run(t.Context()); fmt.Sprint(sizes, err) != "[4 3] <nil>" {
			t.Error(sizes, err)
		}
		got := collect(t, shuffle.RDD())
		slices.Sort(got[:4])
		slices.Sort(got[4:])
		if fmt.Sprint(got) != "[0 2 4 6 1 3 5]" {
			t.Error(got)
		}
		if got := collect(t, rdd.NewShuffle(rdd.New(c, batches{0}), byParity{never}).RDD()); len(got) != 0 {
			t.Error(got)
		}
	})
}

func TestShuffleOutputLastsUntilReleased(t *testing.T) {
	c := start(t, "local")
	shuffle := rdd.NewShuffle(rdd.New(c, batches{7}), byParity{never})
	before := mapTasks.Load()
	collect(t, shuffle.RDD())
	// A release during a job waits for its end.
	got := collect(t, shuffle.RDD().Map(func(int) int64 { shuffle.Release(); return c.Budget().Used() }))
	if ran := mapTasks.Load() - before; ran != 1 || slices.Contains(got, 0) || c.Budget().Used() != 0 {
		t.Errorf("%d map tasks ran; %v bytes reserved during the job, %d after", ran, got, c.Budget().Used())
	}
	if got := collect(t, shuffle.RDD()); len(got) != 7 || c.Budget().Used() != 1 {
		t.Errorf("after a release: %v", got)
	}
	runtime.KeepAlive(shuffle)
	for c.Budget().Used() > 0 { // Now it is unreachable.
		runtime.GC()
	}
}

func TestFailingSinksAreAborted(t *testing.T) {
	for _, failAt := range []int{0, 39, -1} {
		c := start(t, "local[4]")
		source := rdd.New(c, batches{40})
		_, shuffleErr := rdd.NewShuffle(source, byParity{failAt}).Run(t.Context())
		_, consumeErr := source.Consume(t.Context(), nil, byParity{failAt})
		if !errors.Is(shuffleErr, errSink) || !errors.Is(consumeErr, errSink) || c.Budget().Used() != 0 {
			t.Errorf("got %v and %v, with %d bytes reserved", shuffleErr, consumeErr, c.Budget().Used())
		}
	}
}

func TestTasksClaimEachPartitionOnceInOrder(t *testing.T) {
	outputs, err := rdd.New(start(t, "local[3]"), batches{1000}).Consume(t.Context(), nil, byParity{never})
	if err != nil || len(outputs) != 3 {
		t.Fatal(len(outputs), err)
	}
	var all []int
	for _, output := range outputs {
		for _, partitions := range output.(*parityOutput).values {
			if all = append(all, partitions...); !slices.IsSorted(partitions) {
				t.Errorf("a task claimed %v", partitions)
			}
		}
		output.Release()
	}
	if slices.Sort(all); !slices.Equal(all, upTo(1000)) {
		t.Errorf("the tasks claimed %v", all)
	}
}

func BenchmarkEmptyJob(b *testing.B) {
	source := rdd.New(start(b, "local[2]"), batches{2})
	for b.Loop() {
		if _, err := source.Count(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
