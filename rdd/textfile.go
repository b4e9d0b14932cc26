package rdd

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/gosql/gosql/internal/javatext"
	"github.com/gosql/gosql/storage"
)

// TextFile returns the lines of a comma-separated list of files, folders and globs,
// in at least about minPartitions partitions. The files are listed once, when first needed.
func (c *Context) TextFile(paths string, minPartitions ...int) *RDD[string] {
	minSplits, err := partitionCount("TextFile", minPartitions, min(c.parallelism, 2))
	if err != nil {
		return failed[string](c, err)
	}
	source := &textFile{lifetime: c.lifetime}
	source.list = sync.OnceValue(func() error {
		files, err := storage.ListInput(c.lifetime, paths)
		if err == nil {
			source.splits, err = storage.TextSplits(files, minSplits)
		}
		return err
	})
	return New(c, source)
}

type textFile struct {
	splits   []storage.Split
	list     func() error    `codec:"-"` // sets splits, before the source travels
	lifetime context.Context `codec:"-"`
}

func (s *textFile) PreferredLocations(partition int) []string {
	if partition >= s.NumPartitions() {
		return nil
	}
	split := s.splits[partition]
	return storage.Hosts(s.lifetime, split.File, split.Start, split.End)
}

func (s *textFile) check() error             { return s.list() }
func (*textFile) Dependencies() []Dependency { return nil }

func (s *textFile) NumPartitions() int {
	if s.list != nil && s.list() != nil {
		return 0
	}
	return len(s.splits)
}

func (s *textFile) Open(task *Task) (Reader[string], error) {
	return ComputeFunc[string](func(partition int, emit func([]string) error) error {
		return storage.ReadLines(task.Context(), s.splits[partition], emit)
	}), nil
}

// SaveAsTextFile writes one line for each element into a new folder: a file for each
// partition, from part-00000 on, and then _SUCCESS. If it fails, it leaves no folder.
// Elements print as in Spark: a pair or other struct as (a,1.0E7), and nil as null.
func (r *RDD[T]) SaveAsTextFile(ctx context.Context, path string) error {
	return saveAsText(ctx, erase(r), path)
}

func saveAsText(ctx context.Context, r *RDD[span], path string) error {
	// The input is listed first, or a glob could match the new folder.
	if _, err := needsOf(r); err != nil {
		return err
	}
	output, err := storage.CreateOutput(ctx, path)
	if err != nil {
		return err
	}
	staged, err := resultsOf[storage.StagedFile](runEach(ctx, r, nil, saveText{output}))
	if err == nil {
		err = output.Commit(ctx, staged)
	}
	if err != nil {
		if abortErr := output.Abort(ctx, staged); abortErr != nil {
			return fmt.Errorf("%w; and %s could not be removed: %w", err, path, abortErr)
		}
	}
	return err
}

type saveText struct{ output storage.Output }

func (s saveText) run(p *spans) (any, error) {
	staged := storage.StagedFile{Attempt: p.Task.ID(), Name: fmt.Sprintf("part-%05d", p.Index)}
	file, err := s.output.Create(p.Task.Context(), staged)
	if err != nil {
		return staged, err
	}
	return staged, writeAndClose(file, func(w io.Writer) error { return writeLines(p, w) })
}

// writeAndClose closes the file however write ends.
func writeAndClose(file io.WriteCloser, write func(io.Writer) error) (err error) {
	defer func() {
		if closeErr := file.Close(); err == nil {
			err = closeErr
		}
	}()
	return write(file)
}

func writeLines(p *spans, w io.Writer) error {
	const writeSize = 128 << 10
	var pending []byte
	err := p.each(func(chunk span) error {
		text, appendText := pending, javatext.Of(chunk.Type().Elem())
		for element := range addresses(chunk) {
			if text = append(appendText(text, element), '\n'); len(text) >= writeSize {
				if _, err := w.Write(text); err != nil {
					return err
				}
				text = text[:0]
			}
		}
		pending = text
		return nil
	})
	if err == nil {
		_, err = w.Write(pending)
	}
	return err
}
