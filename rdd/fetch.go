package rdd

import (
	"context"
	"errors"
	"io"

	"github.com/gosql/gosql/internal/scheduler"
)

// prefetcher asks other processes for a partition, some outputs ahead of its reader.
type prefetcher struct {
	task                  *Task
	outputs               []any
	partition, next, step int
	begun                 []io.Reader
	ctx                   context.Context // nil until the first fetch
	cancel                context.CancelFunc
}

func (p *prefetcher) fill() {
	const mostAhead = 8
	for ; p.next < len(p.outputs) && len(p.begun) < mostAhead; p.next += p.step {
		if output, ok := p.outputs[p.next].(scheduler.Fetched); ok && output.Has(p.partition) {
			if p.ctx == nil {
				p.ctx, p.cancel = context.WithCancel(p.task.Context())
			}
			p.begun = append(p.begun, output.Fetch(p.ctx, p.partition))
		}
	}
}

func (p *prefetcher) take() (next io.Reader) {
	next, p.begun = p.begun[0], p.begun[1:]
	return next
}

func (p *prefetcher) stop() {
	if p.cancel != nil {
		p.cancel()
	}
}

type fetchReader struct {
	io.Reader
	count *int64
	err   error
}

func (r *fetchReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if *r.count += int64(n); !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}
