package exec

import (
	"sync"
	"time"

	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// Reading is what one operator did, summed over its tasks.
type Reading struct {
	Rows int64
	Own  time.Duration // while it made rows, without the operators before and after it
	// Sink is the time of what took its rows at the end of a stage, which is work of the operator above.
	Sink time.Duration
}

// Plus adds two readings.
func (r Reading) Plus(other Reading) Reading {
	return Reading{r.Rows + other.Rows, r.Own + other.Own, r.Sink + other.Sink}
}

// Meter returns the same rows, and what has been measured of them so far.
func (q *Query) Meter(input Rows) (Rows, func() Reading) {
	total := q.context.Accumulator(Reading{}, Reading.Plus)
	return q.rows(&metered{input: input.RDD, total: total}, input.Columns), total.Value
}

type metered struct {
	input *batches
	total *rdd.Accumulator[Reading]
}

func (m *metered) NumPartitions() int             { return m.input.NumPartitions() }
func (m *metered) Dependencies() []rdd.Dependency { return []rdd.Dependency{m.input.Narrow()} }

// stopwatch charges the time of a task to one of its operators at a time.
type stopwatch struct {
	account *time.Duration // nil outside all of them
	since   time.Time
}

// stopwatches has one for each task that is within a metered operator.
var stopwatches sync.Map

func (s *stopwatch) charge(account *time.Duration) (before *time.Duration) {
	now := time.Now()
	if before = s.account; before != nil {
		*before += now.Sub(s.since)
	}
	s.account, s.since = account, now
	return before
}

func (m *metered) Open(task *rdd.Task) (reader, error) {
	input, err := m.input.Open(task)
	return &meterReader{reader: input, task: task, total: m.total}, err
}

type meterReader struct {
	reader
	task  *rdd.Task
	total *rdd.Accumulator[Reading]
}

func (m *meterReader) Compute(partition int, emit func([]*vector.Batch) error) error {
	found, nested := stopwatches.LoadOrStore(m.task, &stopwatch{})
	if !nested {
		defer stopwatches.Delete(m.task)
	}
	var reading Reading
	watch := found.(*stopwatch)
	caller := watch.charge(&reading.Own)
	downstream := caller
	if !nested {
		downstream = &reading.Sink
	}
	defer func() {
		watch.charge(caller)
		m.total.Add(reading)
	}()
	return m.reader.Compute(partition, func(chunk []*vector.Batch) error {
		for _, batch := range chunk {
			reading.Rows += int64(batch.Len)
		}
		defer watch.charge(watch.charge(downstream))
		return emit(chunk)
	})
}
