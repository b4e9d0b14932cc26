package rdd

import (
	"errors"
	"math/bits"
)

// Range returns the numbers from start up to but not including end, a step apart,
// in numSlices partitions: by default DefaultParallelism.
func (c *Context) Range(start, end, step int64, numSlices ...int) *RDD[int64] {
	partitions, err := partitionCount("Range", numSlices, c.parallelism)
	if step == 0 {
		err = errors.New("Range needs a step other than 0")
	}
	if err != nil {
		return failed[int64](c, err)
	}
	source := numbers{start: start, step: step, partitions: partitions}
	// Distances wrap around to their true unsigned values.
	if step > 0 && start < end {
		source.count = (uint64(end-start)-1)/uint64(step) + 1
	} else if step < 0 && start > end {
		source.count = (uint64(start-end)-1)/uint64(-step) + 1
	}
	return New(c, source)
}

type numbers struct {
	start, step int64
	count       uint64
	partitions  int
}

func (s numbers) NumPartitions() int       { return s.partitions }
func (numbers) Dependencies() []Dependency { return nil }

// before returns how many numbers the partitions before one have.
func (s numbers) before(partition int) uint64 {
	high, low := bits.Mul64(uint64(partition), s.count)
	n, _ := bits.Div64(high, low, uint64(s.partitions))
	return n
}

func (s numbers) Open(*Task) (Reader[int64], error) {
	buffer := make([]int64, min(s.count, chunkSize))
	return ComputeFunc[int64](func(partition int, emit func([]int64) error) error {
		for at, end := s.before(partition), s.before(partition+1); at < end; {
			chunk := buffer[:min(end-at, chunkSize)]
			for i := range chunk {
				chunk[i] = s.start + int64(at+uint64(i))*s.step
			}
			if err := emit(chunk); err != nil {
				return err
			}
			at += uint64(len(chunk))
		}
		return nil
	}), nil
}
