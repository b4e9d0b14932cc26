package wire

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/minio/minlz"
	"google.golang.org/grpc/mem"
)

const (
	chunkBytes      = 256 << 10
	smallChunk      = 16 << 10
	leastCompressed = 1 << 10

	// A chunk travels as its data, the CRC-32C of the plain data, the count of those following, and a byte of flags.
	trailerBytes = 4 + 8 + 1
	isLast       = 1
	isCompressed = 2
)

// chunk is a part of a message.
type chunk struct {
	data           []byte
	following      int // bytes of the message that are known to
	last, compress bool
}

var (
	errDamaged = errors.New("data was damaged on its way between two processes")
	castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })
)

// bufferPool has buffers for any chunk. gRPC's own pool would clear a megabyte for each.
type bufferPool struct{ sync.Pool }

var buffers = &bufferPool{sync.Pool{New: func() any { return new(make([]byte, minlz.MaxEncodedLen(chunkBytes)+trailerBytes)) }}}

func (p *bufferPool) Get(length int) *[]byte {
	buffer := p.Pool.Get().(*[]byte)
	*buffer = (*buffer)[:length]
	return buffer
}

func (p *bufferPool) Put(buffer *[]byte) { p.Pool.Put(buffer) }

// chunkCodec makes gRPC's messages of chunks.
type chunkCodec struct{}

func (chunkCodec) Name() string { return "gosql" }

func (chunkCodec) Marshal(value any) (mem.BufferSlice, error) {
	c, pool := value.(*chunk), mem.DefaultBufferPool()
	if len(c.data) > smallChunk {
		pool = buffers
	}
	var flags byte
	if c.last {
		flags |= isLast
	}
	var buffer *[]byte
	if c.compress {
		buffer = pool.Get(minlz.MaxEncodedLen(len(c.data)) + trailerBytes)
		compressed, err := minlz.Encode(*buffer, c.data, minlz.LevelFastest)
		if err != nil {
			return nil, err
		}
		*buffer, flags = compressed, flags|isCompressed
	} else {
		buffer = pool.Get(len(c.data) + trailerBytes)
		*buffer = append((*buffer)[:0], c.data...)
	}
	*buffer = binary.LittleEndian.AppendUint32(*buffer, crc32.Checksum(c.data, castagnoli()))
	*buffer = append(binary.LittleEndian.AppendUint64(*buffer, uint64(c.following)), flags)
	return mem.BufferSlice{mem.NewBuffer(buffer, pool)}, nil
}

// Unmarshal reuses the chunk's data.
func (chunkCodec) Unmarshal(encoded mem.BufferSlice, value any) error {
	c, size := value.(*chunk), encoded.Len()-trailerBytes
	if size < 0 {
		return errDamaged
	}
	data := slices.Grow(c.data[:0], size+trailerBytes)[:size+trailerBytes]
	encoded.CopyTo(data)
	checksum, flags := binary.LittleEndian.Uint32(data[size:]), data[size+trailerBytes-1]
	c.following = int(binary.LittleEndian.Uint64(data[size+4:]))
	if c.data, c.last = data[:size], flags&isLast != 0; flags&isCompressed != 0 {
		length, err := minlz.DecodedLen(c.data)
		if err != nil || length > chunkBytes {
			return errDamaged
		}
		if c.data, err = minlz.Decode(nil, c.data); err != nil {
			return errDamaged
		}
	}
	if crc32.Checksum(c.data, castagnoli()) != checksum {
		return errDamaged
	}
	return nil
}
