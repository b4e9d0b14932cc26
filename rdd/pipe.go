package rdd

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"reflect"
	"slices"
	"time"

	"github.com/gosql/gosql/storage"
)

// Pipe runs a command for each partition, without a shell. It writes the elements to it, as
// SaveAsTextFile would, and returns the lines that it prints. A status other than 0 fails the job.
func (r *RDD[T]) Pipe(command string, args ...string) *RDD[string] {
	return restore[string](overSpans(erase(r), piping{command, slices.Clone(args)}))
}

type piping struct {
	command string
	args    []string
}

func (c piping) run(p *spans, emit func(span) error) error {
	ctx, cancel := context.WithCancel(p.Task.Context())
	defer cancel()
	cmd, complaint := exec.CommandContext(ctx, c.command, c.args...), &tail{}
	cmd.Stderr, cmd.WaitDelay = complaint, time.Second // A child that it leaves behind may hold the stream.
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return fmt.Errorf("Pipe cannot start its command: %w", err)
	}
	defer func() {
		cancel()
		_ = cmd.Wait() // It has been waited for, or the task is failing.
	}()
	child := &child{ctx: ctx, stdin: stdin, output: make(chan []string), emit: emit}
	go child.read(stdout)
	if err := writeLines(p, child); err != nil && !errors.Is(err, errInputClosed) {
		return err
	}
	_ = stdin.Close() // It may have stopped reading, as head does.
	if err := child.emitUntil(nil); err != nil {
		return err
	}
	if err := cmd.Wait(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("Pipe's command %s failed: %w\n%s", c.command, err, bytes.TrimSpace(complaint.text))
	}
	return nil
}

// child is a running command. Other goroutines only wait for its streams, so
// that the functions before and after it run on the task's own.
type child struct {
	ctx     context.Context
	stdin   io.Writer
	output  chan []string
	readErr error // set before output is closed
	emit    func(span) error
}

var errInputClosed = errors.New("the command reads no more")

func (c *child) Write(text []byte) (int, error) {
	written := make(chan error, 1)
	go func() {
		if _, err := c.stdin.Write(text); err != nil {
			written <- errInputClosed
		}
		close(written)
	}()
	if err := c.emitUntil(written); err != nil {
		return 0, err
	}
	return len(text), nil
}

// emitUntil passes on the command's lines until a write ends, or if that is nil, until they do.
func (c *child) emitUntil(written <-chan error) error {
	for output := c.output; output != nil || written != nil; {
		select {
		case err := <-written:
			return err
		case <-c.ctx.Done():
			return c.ctx.Err()
		case lines, open := <-output:
			if !open {
				if output = nil; c.readErr != nil {
					return fmt.Errorf("Pipe cannot read its command's lines: %w", c.readErr)
				}
			} else if err := c.emit(reflect.ValueOf(lines)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *child) read(stdout io.Reader) {
	defer close(c.output)
	c.readErr = storage.ScanLines(c.ctx, stdout, func(lines []string) error {
		select {
		case c.output <- slices.Clone(lines):
			return nil
		case <-c.ctx.Done():
			return c.ctx.Err()
		}
	})
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(text []byte) (int, error) {
	const kept = 4 << 10
	t.text = append(t.text, text...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(text), nil
}
