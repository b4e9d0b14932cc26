package remote

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/scheduler"
	"github.com/gosql/gosql/internal/wire"
)

func (e *Executor) inputsOf(s *stage) ([]scheduler.Input, error) {
	inputs := make([]scheduler.Input, len(s.inputs))
	for i, located := range s.inputs {
		inputs[i] = scheduler.Input{Stage: located.stage, Version: located.version, Outputs: make([]any, len(located.outputs))}
		for j, at := range located.outputs {
			if inputs[i].Outputs[j] = (fetchedOutput{e, at}); at.holder.id == e.id {
				own, err := e.output(at.task)
				if err != nil {
					return nil, &scheduler.FetchError{Executor: e.id, Cause: err}
				}
				inputs[i].Outputs[j] = own
			}
		}
	}
	return inputs, nil
}

func (e *Executor) output(task int64) (scheduler.MapOutput, error) {
	output, ok := e.outputs.Load(task)
	if !ok {
		return nil, fmt.Errorf("the output of task %d is gone", task)
	}
	return output.(scheduler.MapOutput), nil
}

type releaseOutput struct{ task int64 }

func (o releaseOutput) carryOut(e *Executor) {
	if output, ok := e.outputs.LoadAndDelete(o.task); ok {
		go scheduler.Discard(output)
	}
}

// block is a partition of a task's output.
type block struct {
	task      int64
	partition int
}

func (e *Executor) serveOutput(stream *wire.Stream) error {
	wanted, err := receive[block](context.Background(), stream)
	if err != nil {
		return err
	}
	output, err := e.output(wanted.task)
	if err != nil {
		return err
	}
	return stream.SendWritten(func(w io.Writer) error { return output.Encode(wanted.partition, w) })
}

// fetchedOutput is another executor's map output.
type fetchedOutput struct {
	executor *Executor
	*location
}

func (o fetchedOutput) Has(partition int) bool { return o.filled.Has(partition) }

func (o fetchedOutput) Fetch(ctx context.Context, partition int) io.Reader {
	f := &fetch{ctx: ctx, fetchedOutput: o}
	if f.client, f.err = o.executor.clientOf(o.holder); f.err == nil {
		request, _ := codec.Marshal(block{o.task, partition}) // It is sure to encode.
		var stream *wire.Stream
		if stream, f.err = f.client.Open(ctx, fetching, request); f.err == nil {
			f.data = stream.Reader()
		}
	}
	return f
}

func (e *Executor) clientOf(p *peer) (*wire.Client, error) {
	known, ok := e.peers.Load(p.id)
	if !ok {
		client, err := e.network.Dial(p.address)
		if err != nil {
			return nil, err
		}
		if known, ok = e.peers.LoadOrStore(p.id, client); ok {
			client.Close()
		}
	}
	return known.(*wire.Client), nil
}

type fetch struct {
	fetchedOutput
	ctx    context.Context
	client *wire.Client
	data   io.Reader
	err    error
}

func (f *fetch) Read(p []byte) (n int, err error) {
	if f.err == nil {
		n, f.err = f.data.Read(p)
	}
	switch {
	case f.err == nil || errors.Is(f.err, io.EOF):
		return n, f.err
	case f.ctx.Err() != nil:
		return n, f.ctx.Err()
	}
	// A client that has failed would refuse streams for a while, and keep dialling the dead.
	if f.executor.peers.CompareAndDelete(f.holder.id, f.client) {
		f.client.Close()
	}
	return n, &scheduler.FetchError{Executor: f.holder.id, Cause: f.err}
}
