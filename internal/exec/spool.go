package exec

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
)

// spool holds blocks by partition, in memory while the budget allows and then on disk.
// A block is a flat batch of any length that never changes, so readers may keep it.
type spool struct {
	budget   *memory.Budget
	withdraw func()

	mu          sync.Mutex
	parts       map[int]*spoolPart
	reservation *memory.Reservation
	file        *memory.ScratchFile
}

type spoolPart struct {
	spilled []memory.Extent // the earlier blocks
	blocks  []*vector.Batch
	bytes   int64
}

func newSpool(budget *memory.Budget) *spool {
	return &spool{budget: budget, parts: map[int]*spoolPart{}, reservation: budget.Reserve()}
}

// add takes a block over. Only the goroutine that made the spool calls it, before seal.
func (s *spool) add(partition int, block *vector.Batch) error {
	part := s.parts[partition]
	if part == nil {
		part = &spoolPart{}
		s.parts[partition] = part
	}
	// A block without columns takes no room, but its rows count in a plan.
	size := block.Size()
	part.blocks, part.bytes = append(part.blocks, block), part.bytes+max(size, int64(block.Len))
	// Small writes are slow. Yet a spool that has outgrown memory gains little by filling it again.
	held, limit := s.reservation.Bytes()+size, s.budget.Limit()
	if held <= min(limit/32, 8<<20) {
		s.reservation.Insist(held)
	} else if s.file != nil && held > limit/16 || !s.reservation.TryResize(held) {
		return s.Spill()
	}
	return nil
}

// seal lets any goroutine read the spool, and the budget spill it.
func (s *spool) seal() *spool {
	s.withdraw = s.budget.Offer(s)
	return s
}

func (s *spool) Spill() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	parts := slices.DeleteFunc(slices.Collect(maps.Values(s.parts)), func(part *spoolPart) bool { return len(part.blocks) == 0 })
	if len(parts) > 0 && s.file == nil {
		if s.file, err = s.budget.NewScratchFile(); err != nil {
			return err
		}
	}
	if len(parts) > 0 {
		extents, err := writeBlocks(s.file, parts)
		if err != nil {
			return err
		}
		for i, part := range parts {
			part.spilled, part.blocks = append(part.spilled, extents[i]...), nil
		}
	}
	s.reservation.Release()
	return nil
}

func (s *spool) Release() {
	if s.withdraw != nil {
		s.withdraw()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file != nil {
		s.file.Discard()
	}
	s.parts, s.file = nil, nil
	s.reservation.Release()
}

func (s *spool) snapshot(partition int) (spoolPart, *memory.ScratchFile) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if part := s.parts[partition]; part != nil {
		return *part, s.file
	}
	return spoolPart{}, nil
}

// partitions lists those that have blocks.
func (s *spool) partitions() []int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.parts))
}

func (s *spool) Bytes(partition int) int64 {
	part, _ := s.snapshot(partition)
	return part.bytes
}

func (s *spool) Read(partition int, emit func([]*vector.Batch) error) error {
	part, file := s.snapshot(partition)
	if err := readBlocks(file, part.spilled, emit); err != nil || len(part.blocks) == 0 {
		return err
	}
	return emit(part.blocks)
}

func (s *spool) Encode(partition int, w io.Writer) error {
	buffer := encodings.Get().(*[]byte)
	encoder := codec.Encoder{Bytes: *buffer}
	defer func() {
		*buffer = encoder.Bytes
		encodings.Put(buffer)
	}()
	return s.Read(partition, each(func(block *vector.Batch) error {
		encoder.Bytes = encoder.Bytes[:0]
		err := appendBlock(&encoder, block)
		if err == nil {
			_, err = w.Write(encoder.Bytes)
		}
		return err
	}))
}

// encodings spares each partition that is fetched or read back a buffer of its own.
var encodings = sync.Pool{New: func() any { return new([]byte) }}

func decodeBlocks(r io.Reader, emit func([]*vector.Batch) error) error {
	data := encodings.Get().(*[]byte)
	defer encodings.Put(data)
	var length [lengthBytes]byte
	for input := bufio.NewReader(r); ; {
		_, err := io.ReadFull(input, length[:])
		if errors.Is(err, io.EOF) {
			return nil
		}
		block := new(vector.Batch)
		if err == nil {
			*data = memory.Resize(*data, int(binary.LittleEndian.Uint64(length[:])))
			_, err = io.ReadFull(input, *data)
		}
		if err == nil {
			err = codec.For[vector.Batch]().Read(&codec.Decoder{Rest: *data}, block)
		}
		if err != nil {
			return fmt.Errorf("cannot read spilled or shuffled rows: %w", err)
		}
		if err := emit([]*vector.Batch{block}); err != nil {
			return err
		}
	}
}

// Proxy lets a spool be a task's result in another process.
func (s *spool) Proxy() codec.Proxy {
	content := spoolContent{blocks: map[int][]*vector.Batch{}}
	for _, partition := range s.partitions() {
		if err := s.Read(partition, func(blocks []*vector.Batch) error {
			content.blocks[partition] = append(content.blocks[partition], blocks...)
			return nil
		}); err != nil {
			return spoolContent{failure: err.Error()}
		}
	}
	return content
}

type spoolContent struct {
	blocks  map[int][]*vector.Batch
	failure string
}

func (c spoolContent) Restore(context.Context) (any, error) {
	if c.failure != "" {
		return nil, errors.New(c.failure)
	}
	s := newSpool(memory.NewBudget(1<<62, ""))
	for partition, blocks := range c.blocks {
		for _, block := range blocks {
			if err := s.add(partition, block); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}
