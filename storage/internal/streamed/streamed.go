// Package streamed gives random access to a remote file that is read through streams.
//
// Opening a stream costs a request, so one that a read leaves is kept for the read
// that continues it. A stream that breaks is opened again where it stopped.
package streamed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"
)

const (
	maxIdle    = 64 // streams: a columnar reader follows one for each column
	maxSkip    = 64 << 10
	minRequest = 256 << 10
	maxRequest = 64 << 20
	maxBreaks  = 4 // in a row, with no byte in between
)

// Opener returns a stream that begins at offset, and ends no sooner than length bytes later. Its errors are final.
type Opener func(offset, length int64) (io.ReadCloser, error)

// File is safe for concurrent use.
type File struct {
	ctx  context.Context
	path string
	size int64
	open Opener

	mu   sync.Mutex
	idle []*stream // least recently used first
}

type stream struct {
	body          io.ReadCloser // or nil
	start, offset int64         // of the run of reads, and of the next byte
}

func (s *stream) close() {
	if s.body != nil {
		_ = s.body.Close() // Nothing was written.
		s.body = nil
	}
}

// New returns a file of a known size, whose reads fail once ctx is done.
func New(ctx context.Context, path string, size int64, open Opener) *File {
	return &File{ctx: ctx, path: path, size: size, open: open}
}

func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, fmt.Errorf("cannot read %s at byte %d", f.path, offset)
	}
	wanted := p[:max(0, min(int64(len(p)), f.size-offset))]
	s := f.take(offset)
	n, err := f.fill(s, wanted)
	f.keep(s)
	if err == nil && n < len(p) {
		err = io.EOF
	}
	return n, err
}

func (f *File) take(offset int64) *stream {
	f.mu.Lock()
	s := &stream{start: offset, offset: offset}
	if i := slices.IndexFunc(f.idle, func(s *stream) bool { return s.offset <= offset && offset-s.offset <= maxSkip }); i >= 0 {
		s = f.idle[i]
		f.idle = slices.Delete(f.idle, i, i+1)
	}
	f.mu.Unlock()
	if s.body != nil {
		if _, err := io.CopyN(io.Discard, s.body, offset-s.offset); err != nil {
			s.close()
		}
	}
	s.offset = offset
	return s
}

func (f *File) keep(s *stream) {
	if s.offset >= f.size {
		s.close()
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.idle = append(f.idle, s); len(f.idle) > maxIdle {
		f.idle[0].close()
		f.idle = slices.Delete(f.idle, 0, 1)
	}
}

func (f *File) fill(s *stream, p []byte) (n int, err error) {
	for breaks := 0; n < len(p); {
		if err := f.ctx.Err(); err != nil {
			return n, err
		}
		if s.body == nil {
			// The longer a run has been, the further it is likely to go.
			length := max(int64(len(p)-n), min(4*(s.offset-s.start), maxRequest), minRequest)
			body, err := f.open(s.offset, min(length, f.size-s.offset))
			if err != nil {
				return n, err
			}
			s.body = body
		}
		read, err := s.body.Read(p[n:])
		if n, s.offset = n+read, s.offset+int64(read); read > 0 {
			breaks = 0
		}
		if err == nil {
			continue
		}
		s.close()
		if breaks++; breaks == maxBreaks {
			if errors.Is(err, io.EOF) { // It must not pass for the end of the file.
				err = io.ErrUnexpectedEOF
			}
			return n, fmt.Errorf("cannot read %s at byte %d: %w", f.path, s.offset, err)
		}
		time.Sleep(time.Duration(breaks-1) * 200 * time.Millisecond)
	}
	return n, nil
}

// Close ends the streams. No read may be under way.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range f.idle {
		s.close()
	}
	f.idle = nil
	return nil
}
