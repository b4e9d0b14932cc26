package exec

import (
	"math/rand/v2"
	"slices"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// samplesPerRange keeps ranges within about a third of their intended size.
const samplesPerRange = 32

// sampler gives random keys of blocks, in proportion to their size.
type sampler struct {
	keys        int
	rowsPerByte float64
}

func (s sampler) start(*int) (processor, error) {
	random := rand.New(rand.NewPCG(1, 2))
	var picked vector.Batch
	return func(block *vector.Batch, emit emitter) error {
		if rows := s.pick(block, random); len(rows) > 0 {
			return emit(picked.Gather(leading(block, s.keys), rows))
		}
		return nil
	}, nil
}

func (s sampler) pick(block *vector.Batch, random *rand.Rand) []int32 {
	rows := make([]int32, int(min(float64(block.Size())*s.rowsPerByte+random.Float64(), vector.BatchRows)))
	for i := range rows {
		rows[i] = random.Int32N(int32(block.Len))
	}
	return rows
}

// reservoir samples blocks whose total size is not known. It halves its rate whenever it is full.
type reservoir struct {
	sampler
	keys   *vector.Batch
	least  int // how many keys it keeps, given enough rows
	random *rand.Rand
}

func newReservoir(keys []types.Type, least int) *reservoir {
	return &reservoir{sampler: sampler{len(keys), 1.0 / 64}, keys: vector.NewBatch(keys), least: least, random: rand.New(rand.NewPCG(1, 2))}
}

func (r *reservoir) add(block *vector.Batch) {
	const mostBytes = 4 << 20
	r.keys.Append(block, r.pick(block, r.random))
	for r.keys.Len > 2*r.least || r.keys.Len > 2 && r.keys.Filled() > mostBytes {
		var kept []int32
		for row := range int32(r.keys.Len / 2) {
			kept = append(kept, 2*row)
		}
		r.keys, r.rowsPerByte = r.keys.Clone(kept), r.rowsPerByte/2
	}
}

// bounds returns distinct keys of a sample, in order, that cut it into about so many even ranges. One key gives one bound.
func (o ordering) bounds(sample *vector.Batch, ranges int) *vector.Batch {
	rows, chosen := (&sorter{ordering: o}).sort(sample), []int32{}
	for i := 1; i < max(ranges, 2) && len(rows) > 0; i++ {
		chosen = append(chosen, rows[i*len(rows)/max(ranges, 2)])
	}
	return sample.Clone(slices.CompactFunc(chosen, func(a, b int32) bool { return o.compare(0, sample, int(a), sample, int(b)) == 0 }))
}
