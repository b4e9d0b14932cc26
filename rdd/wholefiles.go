package rdd

import (
	"context"
	"sync"

	"github.com/gosql/gosql/storage"
)

// WholeTextFiles returns the path and the text of each of a comma-separated list of files,
// folders and globs. The text is decompressed and decoded as by TextFile.
func (c *Context) WholeTextFiles(paths string, minPartitions ...int) *RDD[Pair[string, string]] {
	return listWhole(c, "WholeTextFiles", paths, minPartitions, wholeText{})
}

// BinaryFiles is WholeTextFiles for the bytes of files as they are.
func (c *Context) BinaryFiles(paths string, minPartitions ...int) *RDD[Pair[string, []byte]] {
	return listWhole(c, "BinaryFiles", paths, minPartitions, wholeBytes{})
}

// fileReader is plain data.
type fileReader[T any] interface {
	read(ctx context.Context, file storage.FileInfo) (T, error)
}

type wholeText struct{}

func (wholeText) read(ctx context.Context, file storage.FileInfo) (string, error) {
	return storage.ReadText(ctx, file)
}

type wholeBytes struct{}

func (wholeBytes) read(ctx context.Context, file storage.FileInfo) ([]byte, error) {
	return storage.ReadBytes(ctx, file)
}

func listWhole[T any](c *Context, operation, paths string, minPartitions []int, reader fileReader[T]) *RDD[Pair[string, T]] {
	minGroups, err := partitionCount(operation, minPartitions, min(c.parallelism, 2))
	if err != nil {
		return failed[Pair[string, T]](c, err)
	}
	source := &wholeFiles[T]{reader: reader, lifetime: c.lifetime}
	source.list = sync.OnceValue(func() error {
		files, err := storage.ListInput(c.lifetime, paths)
		source.groups = storage.FileGroups(files, minGroups)
		return err
	})
	return New(c, source)
}

type wholeFiles[T any] struct {
	groups   [][]storage.FileInfo
	reader   fileReader[T]
	list     func() error    `codec:"-"` // sets groups, before the source travels
	lifetime context.Context `codec:"-"`
}

func (s *wholeFiles[T]) check() error             { return s.list() }
func (*wholeFiles[T]) Dependencies() []Dependency { return nil }

func (s *wholeFiles[T]) NumPartitions() int {
	if s.list != nil && s.list() != nil {
		return 0
	}
	return len(s.groups)
}

func (s *wholeFiles[T]) PreferredLocations(partition int) []string {
	if partition >= s.NumPartitions() {
		return nil
	}
	first := s.groups[partition][0]
	return storage.Hosts(s.lifetime, first, 0, first.Size)
}

func (s *wholeFiles[T]) Open(task *Task) (Reader[Pair[string, T]], error) {
	return ComputeFunc[Pair[string, T]](func(partition int, emit func([]Pair[string, T]) error) error {
		for _, file := range s.groups[partition] {
			content, err := s.reader.read(task.Context(), file)
			if err == nil {
				err = emit([]Pair[string, T]{{file.Path, content}})
			}
			if err != nil {
				return err
			}
		}
		return nil
	}), nil
}
