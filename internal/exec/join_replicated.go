package exec

import (
	"sync"

	"github.com/gosql/gosql/internal/hashtable"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// replicated is a join's table that each executor makes for itself from the stored build side.
// That moves each row once to each, where a broadcast would take the table and its index through the driver.
type replicated struct {
	shuffled
	maker tableMaker
	copy  *rdd.Broadcast[replicaSlot]
}

// mayReplicate reports whether it pays, and whether all copies will have the same rows. They may number them differently.
func (q *Query) mayReplicate(b *Build) bool {
	const leastBytes = 256 << 10
	return !q.context.Shape().InProcess && b.bytes >= leastBytes && b.join.Build == None && b.stored.Repeatable()
}

// replicate has the executors make their copies at once.
func (q *Query) replicate(b *Build, maker tableMaker) ([]*hashtable.KeySet, error) {
	b.replicated = &replicated{shuffled: shuffled{b.stored}, maker: maker, copy: q.broadcast(replicaSlot{&replica{}})}
	made, err := rdd.New(q.context, replicating{b.replicated, q.context.Shape().Executors}).Consume(q.ctx, nil, keySetTaker{replicated: b.replicated})
	if err != nil {
		return nil, err
	}
	return made[0], nil
}

type replicaSlot struct{ *replica }

// replica is one process's copy.
type replica struct {
	mu          sync.Mutex
	made        madeTable           `codec:"-"`
	reservation *memory.Reservation `codec:"-"`
	freed       bool                `codec:"-"`
}

// FreeCopy is called when the broadcast is released, once no task that counts can need it.
func (r *replica) FreeCopy() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.freed = true; r.reservation != nil {
		r.reservation.Release()
	}
}

func (r *replicated) table(task *rdd.Task) (madeTable, error) {
	own := r.copy.Value()
	own.mu.Lock()
	defer own.mu.Unlock()
	if own.made.table != nil {
		return own.made, nil
	}
	maker := r.maker
	if err := r.readAll(task, func(blocks []*vector.Batch) error { return maker.Write(0, blocks) }); err != nil {
		return madeTable{}, err
	}
	made, err := maker.Finish()
	if !own.freed {
		own.made, own.reservation = made, task.Budget().Reserve()
		own.reservation.Insist(made.table.size())
	}
	return made, err
}

// replicating has a partition for each executor. Only the first gives anything: an empty chunk.
type replicating struct {
	*replicated
	executors int
}

func (r replicating) NumPartitions() int { return r.executors }

func (r replicating) Open(task *rdd.Task) (reader, error) {
	return rdd.ComputeFunc[*vector.Batch](func(partition int, emit func([]*vector.Batch) error) error {
		if _, err := r.table(task); err != nil || partition > 0 {
			return err
		}
		return emit(nil)
	}), nil
}

// keySetTaker is a consumer and its sink. The task that gets a chunk returns the key sets.
type keySetTaker struct {
	replicated *replicated
	task       *rdd.Task
	sets       []*hashtable.KeySet
}

func (k keySetTaker) Start(task *rdd.Task) (rdd.Sink[*vector.Batch, []*hashtable.KeySet], error) {
	k.task = task
	return &k, nil
}

func (k *keySetTaker) Write(int, []*vector.Batch) error {
	made, err := k.replicated.table(k.task)
	k.sets = made.keySets
	return err
}

func (k *keySetTaker) Finish() ([]*hashtable.KeySet, error) { return k.sets, nil }
func (*keySetTaker) Abort()                                 {}

// replicatedJoin probes its process's copy, which an executor that has come late makes first.
type replicatedJoin struct {
	replicated *replicated
	input      *batches
	join       *hashJoin
}

func (j *replicatedJoin) NumPartitions() int { return j.input.NumPartitions() }

func (j *replicatedJoin) Dependencies() []rdd.Dependency {
	return append([]rdd.Dependency{j.input.Narrow()}, j.replicated.Dependencies()...)
}

func (j *replicatedJoin) Open(task *rdd.Task) (reader, error) {
	made, err := j.replicated.table(task)
	if err != nil {
		return nil, err
	}
	prober, err := j.join.newProber()
	if err != nil {
		return nil, err
	}
	prober.use(made.table)
	input, err := j.input.Open(task)
	return &transformReader{reader: input, task: task, process: prober.probe}, err
}
