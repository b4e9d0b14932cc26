package wire

import (
	"context"
	"errors"
	"io"
	"net"

	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	"github.com/gosql/gosql/internal/memory"
)

// Stream is messages both ways. One goroutine at a time may send, and one receive.
type Stream struct {
	chunks interface {
		Context() context.Context
		SendMsg(any) error
		RecvMsg(any) error
	}
}

// Context returns a context that ends with the stream.
func (s *Stream) Context() context.Context { return s.chunks.Context() }

// plain leaves out gRPC's codes.
func plain(err error) error {
	if s, ok := status.FromError(err); ok && err != nil {
		return errors.New(s.Message())
	}
	return err
}

// leavesMachine reports whether compression could pay.
func (s *Stream) leavesMachine() bool {
	p, ok := peer.FromContext(s.Context())
	return ok && !p.Addr.(*net.TCPAddr).IP.Equal(p.LocalAddr.(*net.TCPAddr).IP)
}

// Send sends a message, which the caller may then reuse.
func (s *Stream) Send(message []byte) error { return s.send(message, true) }

func (s *Stream) send(data []byte, ends bool) error {
	for {
		n := min(len(data), chunkBytes)
		next := &chunk{data: data[:n], following: len(data) - n, last: ends && n == len(data), compress: n >= leastCompressed && s.leavesMachine()}
		if err := s.chunks.SendMsg(next); err != nil {
			return plain(err)
		}
		if data = data[n:]; len(data) == 0 {
			return nil
		}
	}
}

// SendWritten sends what write writes as one message. If that fails, the stream must end.
func (s *Stream) SendWritten(write func(io.Writer) error) error {
	buffer := buffers.Get(0)
	defer buffers.Put(buffer)
	w := &writer{stream: s, pending: *buffer}
	if err := write(w); err != nil {
		return err
	}
	return s.send(w.pending, true)
}

// writer gathers small writes.
type writer struct {
	stream  *Stream
	pending []byte
}

func (w *writer) Write(p []byte) (_ int, err error) {
	const worthSending = chunkBytes / 4
	if len(w.pending) > 0 && len(w.pending)+len(p) >= worthSending {
		err, w.pending = w.stream.send(w.pending, false), w.pending[:0]
	}
	if len(p) < worthSending {
		w.pending = append(w.pending, p...)
	} else if err == nil {
		err = w.stream.send(p, false)
	}
	if err != nil {
		return 0, err
	}
	return len(p), nil
}

// Receive returns the next message, or io.EOF if the other side has ended the stream without one.
func (s *Stream) Receive() ([]byte, error) {
	var message []byte
	for {
		next := chunk{data: message[len(message):]} // It is read in place, if there is room.
		if err := s.chunks.RecvMsg(&next); err != nil {
			if errors.Is(err, io.EOF) && message != nil {
				err = io.ErrUnexpectedEOF
			}
			return nil, plain(err)
		}
		switch need := len(message) + len(next.data) + next.following + trailerBytes; {
		case next.last && message == nil:
			return next.data, nil
		case need > cap(message):
			message = append(memory.Make[byte](max(need, 2*len(message)))[:0], message...)
		}
		if message = append(message, next.data...); next.last {
			return message, nil
		}
	}
}

// Reader returns the next message as it arrives. Only a whole one ends in io.EOF.
func (s *Stream) Reader() io.Reader { return &reader{stream: s} }

type reader struct {
	stream *Stream
	buffer *[]byte // from the pool, while the message is under way
	rest   []byte
	last   bool
}

func (r *reader) Read(p []byte) (int, error) {
	for len(r.rest) == 0 {
		if r.last {
			return 0, io.EOF
		}
		if r.buffer == nil {
			r.buffer = buffers.Get(0)
		}
		next := chunk{data: *r.buffer}
		if err := r.stream.chunks.RecvMsg(&next); errors.Is(err, io.EOF) {
			return 0, io.ErrUnexpectedEOF
		} else if err != nil {
			return 0, plain(err)
		}
		r.rest, r.last = next.data, next.last
	}
	n := copy(p, r.rest)
	if r.rest = r.rest[n:]; r.last && len(r.rest) == 0 {
		buffers.Put(r.buffer)
	}
	return n, nil
}
