package exec

import (
	"encoding/binary"
	"fmt"
	"io"
	"sync"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
)

// extentBytes is about the most that a spool writes or reads at a time: little enough to stay in the CPU's cache.
const extentBytes = 256 << 10

var extentBuffers = sync.Pool{New: func() any { return new([]byte) }}

// writeBlocks appends the blocks of each part to a file, and returns where they lie. An extent holds whole blocks.
func writeBlocks(file *memory.ScratchFile, parts []*spoolPart) ([][]memory.Extent, error) {
	buffer := extentBuffers.Get().(*[]byte)
	encoder, extents := codec.Encoder{Bytes: (*buffer)[:0]}, make([][]memory.Extent, len(parts))
	defer func() {
		*buffer = encoder.Bytes
		extentBuffers.Put(buffer)
	}()
	for i, part := range parts {
		start := len(encoder.Bytes)
		for b, block := range part.blocks {
			if err := appendBlock(&encoder, block); err != nil {
				return nil, err
			}
			full := len(encoder.Bytes) >= extentBytes
			if full || b == len(part.blocks)-1 {
				extents[i] = append(extents[i], memory.Extent{Offset: file.Size() + int64(start), Length: int64(len(encoder.Bytes) - start)})
			}
			if full {
				if _, err := file.Append(encoder.Bytes); err != nil {
					return nil, err
				}
				encoder.Bytes, start = encoder.Bytes[:0], 0
			}
		}
	}
	_, err := file.Append(encoder.Bytes)
	return extents, err
}

// readBlocks gives emit the blocks of some extents.
func readBlocks(file *memory.ScratchFile, extents []memory.Extent, emit func([]*vector.Batch) error) error {
	for _, extent := range extents {
		blocks, err := readExtent(file, extent)
		if err != nil {
			return fmt.Errorf("cannot read spilled rows: %w", err)
		}
		if err := emit(blocks); err != nil {
			return err
		}
	}
	return nil
}

func readExtent(file *memory.ScratchFile, extent memory.Extent) (blocks []*vector.Batch, _ error) {
	buffer := extentBuffers.Get().(*[]byte)
	defer extentBuffers.Put(buffer)
	*buffer = memory.Resize(*buffer, int(extent.Length))
	_, err := io.ReadFull(file.Open(extent), *buffer)
	for decoder := (codec.Decoder{Rest: *buffer}); err == nil && len(decoder.Rest) > 0; {
		decoder.Rest = decoder.Rest[lengthBytes:]
		blocks = append(blocks, new(vector.Batch))
		err = codec.For[vector.Batch]().Read(&decoder, blocks[len(blocks)-1])
	}
	return blocks, err
}

const lengthBytes = 8

// appendBlock adds a block's length and bytes to those of the encoder.
func appendBlock(encoder *codec.Encoder, block *vector.Batch) error {
	start := len(encoder.Bytes)
	encoder.Bytes = append(encoder.Bytes, make([]byte, lengthBytes)...)
	err := codec.For[vector.Batch]().Append(encoder, block)
	binary.LittleEndian.PutUint64(encoder.Bytes[start:], uint64(len(encoder.Bytes)-start-lengthBytes))
	return err
}
