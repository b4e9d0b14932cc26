package format

import (
	"bufio"
	"io"
)

// Sink buffers and counts what a Writer writes. It keeps the first error, which a library may drop, for Flush.
type Sink struct {
	buffer *bufio.Writer
	offset int64
}

// NewSink returns the sink of a new file.
func NewSink(file io.Writer) *Sink { return &Sink{buffer: bufio.NewWriterSize(file, 64<<10)} }

func (s *Sink) Write(p []byte) (int, error) {
	s.offset += int64(len(p))
	return s.buffer.Write(p)
}

// Tell returns how many bytes have been written.
func (s *Sink) Tell() int64 { return s.offset }

// Flush passes on what is buffered.
func (s *Sink) Flush() error { return s.buffer.Flush() }
