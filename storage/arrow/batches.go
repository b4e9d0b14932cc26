package arrow

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/gosql/gosql/storage"
)

const (
	continuation = "\xff\xff\xff\xff"
	// A buffer may be this many times as large as its file, which no codec exceeds, and at most maxBuffer.
	maxExpansion = 1 << 16
	maxBuffer    = 4 << 30
)

// batchReader reads the record batches of a file or a stream.
type batchReader struct {
	file   storage.File
	fields []arrow.Field

	indexed *ipc.FileReader // or else a stream
	stream  *ipc.Reader
	at, end int // of the batches of indexed
}

func (r *batchReader) open(ctx context.Context, info storage.FileInfo) (err error) {
	r.close()
	if r.file, err = storage.Open(ctx, info); err != nil {
		return err
	}
	content := io.NewSectionReader(r.file, 0, info.Size)
	allocator := ipc.WithAllocator(boundedAllocator{memory.DefaultAllocator, min(info.Size*maxExpansion, maxBuffer)})
	switch head, err := readAt(content, 0, int64(len(ipc.Magic))); {
	case err != nil:
		return err
	case bytes.HasPrefix(head, []byte(continuation)):
		if r.stream, err = ipc.NewReaderFromMessageReader(&messageReader{content: content}, allocator); err == nil {
			r.fields = r.stream.Schema().Fields()
		}
		return err
	case !bytes.Equal(head, ipc.Magic):
		return errors.New("it is neither an Arrow IPC file nor a stream")
	}
	if err := checkFooter(content); err != nil {
		return err
	}
	if r.indexed, err = ipc.NewFileReader(content, allocator); err == nil {
		r.fields, r.end = r.indexed.Schema().Fields(), r.indexed.NumRecords()
	}
	return err
}

// narrow keeps one of some equal parts of the batches. All of a stream lies in the first.
func (r *batchReader) narrow(part, parts int) {
	if r.at, r.end = r.end*part/parts, r.end*(part+1)/parts; part > 0 {
		r.stream = nil
	}
}

// next returns nil at the end.
func (r *batchReader) next() (arrow.Record, error) {
	switch {
	case r.at < r.end:
		r.at++
		return r.indexed.RecordAt(r.at - 1)
	case r.stream == nil:
		return nil, nil
	case r.stream.Next():
		return r.stream.Record(), nil
	}
	return nil, r.stream.Err()
}

func (r *batchReader) close() {
	if r.file != nil {
		r.file.Close()
	}
	*r = batchReader{}
}

func readAt(content *io.SectionReader, offset, length int64) ([]byte, error) {
	if offset < 0 || length < 0 || length > content.Size()-offset {
		return nil, errors.New("it is cut short or damaged")
	}
	part := make([]byte, length)
	_, err := io.ReadFull(io.NewSectionReader(content, offset, length), part)
	return part, err
}

func checkFooter(content *io.SectionReader) error {
	const sizeBytes = 4
	end := content.Size() - int64(sizeBytes+len(ipc.Magic))
	tail, err := readAt(content, end, content.Size()-end)
	if err != nil {
		return err
	} else if !bytes.HasSuffix(tail, ipc.Magic) {
		return errors.New("it is cut short")
	}
	size := int64(binary.LittleEndian.Uint32(tail))
	footer, err := readAt(content, end-size, size)
	if err != nil {
		return err
	}
	return checkSchema(footer, footerSchema)
}

// messageReader stands in for Arrow's, which trusts lengths, and takes a missing body for the end.
type messageReader struct {
	content *io.SectionReader
	offset  int64
}

func (*messageReader) Retain()  {}
func (*messageReader) Release() {}

func (m *messageReader) take(length int64) ([]byte, error) {
	m.offset += length
	return readAt(m.content, m.offset-length, length)
}

func (m *messageReader) Message() (*ipc.Message, error) {
	if m.offset == m.content.Size() { // The format lets a stream end without a marker.
		return nil, io.EOF
	}
	prefix, err := m.take(8)
	if err != nil {
		return nil, err
	}
	size := int64(binary.LittleEndian.Uint32(prefix[4:]))
	switch {
	case string(prefix[:4]) != continuation:
		return nil, errors.New("a message does not begin where it should")
	case size == 0 && m.offset < m.content.Size():
		return nil, errors.New("more follows the end of the stream")
	case size == 0:
		return nil, io.EOF
	}
	header, err := m.take(size)
	if err != nil {
		return nil, err
	}
	bare := ipc.NewMessage(memory.NewBufferBytes(header), memory.NewBufferBytes(nil))
	if bare.Type() == ipc.MessageSchema {
		return bare, checkSchema(header, messageHeader)
	}
	body, err := m.take(bare.BodyLen())
	return ipc.NewMessage(memory.NewBufferBytes(header), memory.NewBufferBytes(body)), err
}

// boundedAllocator panics over a damaged length, where running out of memory would end the process.
type boundedAllocator struct {
	memory.Allocator
	most int64
}

func (a boundedAllocator) Allocate(size int) []byte {
	if int64(size) > a.most {
		panic(fmt.Sprintf("it asks for a buffer of %d bytes", size))
	}
	return a.Allocator.Allocate(size)
}
