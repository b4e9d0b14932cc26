package rdd

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/gosql/gosql/internal/scheduler"
)

// MapOutput is what one map task wrote, by partition of the shuffle. It is
// immutable, and many tasks read it, at once and repeatedly.
type MapOutput[U any] interface {
	Read(partition int, emit func([]U) error) error
	// Bytes returns the size of a partition, for planning. It is 0 only if that is empty.
	Bytes(partition int) int64
	// Encode writes a partition for the Shuffler's Decode in another process.
	Encode(partition int, w io.Writer) error
	// Release is called once, when nothing reads the output any more.
	Release()
}

// Shuffler defines a shuffle from elements T to partitions of U. It is plain data.
type Shuffler[T, U any] interface {
	NumPartitions() int
	Consumer[T, MapOutput[U]]
	// Decode reads what one call of MapOutput.Encode wrote.
	Decode(r io.Reader, emit func([]U) error) error
}

// Shuffle is a map stage and its output, which the first job that needs it computes.
type Shuffle[U any] struct {
	id         int64
	partitions int
	decoder    interface {
		Decode(r io.Reader, emit func([]U) error) error
	}
	driver *mapStage `codec:"-"`
}

// mapStage is the part of a Shuffle that stays on the driver.
type mapStage struct {
	parent  node
	stage   *scheduler.Stage
	surveys []*survey // that must come before it
	err     error     // why there is no stage
}

// NewShuffle returns the shuffle of parent by s. It runs nothing.
func NewShuffle[T, U any](parent *RDD[T], s Shuffler[T, U]) *Shuffle[U] {
	shuffle := &Shuffle[U]{partitions: s.NumPartitions(), decoder: s}
	spec, surveys, err := stageSpec(parent, nil, &consumeWork[T, MapOutput[U]]{input: parent, consumer: s}, shuffle.partitions)
	shuffle.driver = &mapStage{parent: parent, surveys: surveys, err: err}
	if err == nil {
		spec.Unrepeatable = spec.Unrepeatable || !IgnoresOrder(s)
		shuffle.driver.stage = parent.context.scheduler.NewStage(spec)
		shuffle.id = shuffle.driver.stage.ID()
	}
	return shuffle
}

// NumPartitions returns the number of partitions that the shuffle writes.
func (s *Shuffle[U]) NumPartitions() int { return s.partitions }

// Dependency returns the dependency of a Source that calls Read.
func (s *Shuffle[U]) Dependency() Dependency { return Dependency{shuffle: s.driver} }

// Read passes on one partition of every map output, in order of their tasks' first partitions.
func (s *Shuffle[U]) Read(task *Task, partition int, emit func([]U) error) error {
	return s.ReadPiece(task, partition, 0, 1, emit)
}

// ReadPiece is Read for only every nth map output, from the given one on. Call Split before any job does.
func (s *Shuffle[U]) ReadPiece(task *Task, partition, piece, n int, emit func([]U) error) error {
	at := slices.IndexFunc(task.run.Inputs, func(input scheduler.Input) bool { return input.Stage == s.id })
	if at < 0 {
		return errors.New("a source reads a shuffle that is not among its dependencies")
	}
	outputs, bytesRead := task.run.Inputs[at].Outputs, &task.run.Metrics.ShuffleRead
	emit = unlessCancelled(task, emit)
	ahead := prefetcher{task: task, outputs: outputs, partition: partition, next: piece, step: n}
	defer ahead.stop()
	for i := piece; i < len(outputs); i += n {
		var err error
		ahead.fill()
		if local, ok := outputs[i].(MapOutput[U]); ok {
			*bytesRead += local.Bytes(partition)
			err = local.Read(partition, emit)
		} else if outputs[i].(scheduler.Fetched).Has(partition) {
			source := &fetchReader{Reader: ahead.take(), count: bytesRead}
			err = s.decoder.Decode(source, emit)
			err = cmp.Or(source.err, err) // A failed fetch is the cause, whatever the decoder made of it.
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Split readies the shuffle for ReadPiece. Pieces of what is computed again would not be the same.
func (s *Shuffle[U]) Split() { s.driver.stage.MarkUnrepeatable() }

// Repeatable reports whether a shuffle that has run would have the same elements if it, and all before it, ran again.
func (s *Shuffle[U]) Repeatable() bool { return s.driver.stage.Repeatable() }

// Holder returns where the output lies that a partition of the parent has gone into, as a Locator would.
func (s *Shuffle[U]) Holder(partition int) []string {
	if location, ok := s.driver.parent.Context().scheduler.Holder(s.driver.stage, partition); ok {
		return []string{location}
	}
	return nil
}

// RDD returns the shuffle's partitions as they are.
func (s *Shuffle[U]) RDD() *RDD[U] { return New(s.driver.parent.Context(), shuffled[U]{s}) }

// Run runs the map stage now, unless its output exists, and returns the size of each partition.
func (s *Shuffle[U]) Run(ctx context.Context) (bytesByPartition []int64, err error) {
	if s.driver.err != nil {
		return nil, s.driver.err
	}
	if err := runSurveys(ctx, s.driver.surveys); err != nil {
		return nil, err
	}
	return s.driver.parent.Context().scheduler.RunMapStage(ctx, s.driver.stage)
}

// Release frees the output as soon as no job uses it; a later job computes it again.
// That also happens when the shuffle becomes unreachable, and at Context.Stop.
func (s *Shuffle[U]) Release() {
	if s.driver != nil && s.driver.err == nil {
		s.driver.parent.Context().scheduler.Release(s.driver.stage)
	}
}

type shuffled[U any] struct{ shuffle *Shuffle[U] }

func (s shuffled[U]) NumPartitions() int         { return s.shuffle.partitions }
func (s shuffled[U]) Dependencies() []Dependency { return []Dependency{s.shuffle.Dependency()} }

func (s shuffled[U]) Open(task *Task) (Reader[U], error) {
	return ComputeFunc[U](func(partition int, emit func([]U) error) error {
		return s.shuffle.Read(task, partition, emit)
	}), nil
}
