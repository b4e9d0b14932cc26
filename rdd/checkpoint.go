package rdd

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"reflect"
	"strings"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/storage"
)

// Checkpoint writes r into a new folder within folder, on any file system, and returns
// an RDD that reads it back: with r's partitioner, and without its lineage. Only this
// application can read the files. They are removed at Context.Stop, or once the result is unreachable.
func (r *RDD[T]) Checkpoint(ctx context.Context, folder string) (*RDD[T], error) {
	saved, err := saveCheckpoint(ctx, erase(r), reflect.TypeFor[T](), folder)
	if err != nil {
		return nil, err
	}
	return restore[T](saved).partitionedBy(r.partitioner), nil
}

func saveCheckpoint(ctx context.Context, r *RDD[span], element reflect.Type, folder string) (*RDD[span], error) {
	if _, _, err := storage.Resolve(folder); err != nil {
		return nil, err
	}
	files, own, err := storage.Resolve(strings.TrimSuffix(folder, "/") + "/checkpoint-" + rand.Text())
	if err == nil {
		err = files.Mkdir(ctx, own)
	}
	if err != nil {
		return nil, err
	}
	source := &checkpoint{element: element, lifetime: r.context.lifetime}
	// Nobody waits for the removal, and nothing is lost if it fails.
	remove := r.context.hold(source, func() { _ = files.RemoveAll(context.WithoutCancel(ctx), own) })
	if source.parts, err = resultsOf[checkpointPart](runEach(ctx, r, nil, savePart{element, own})); err != nil {
		remove()
		return nil, err
	}
	return New(r.context, source), nil
}

// checkpointPart is the file of a partition: pages of elements.
type checkpointPart struct {
	file     storage.FileInfo
	checksum uint32
}

const checkpointBuffer = 256 << 10

type savePart struct {
	element reflect.Type
	folder  string
}

func (s savePart) run(p *spans) (any, error) {
	var part checkpointPart
	ctx := p.Task.Context()
	files, path, err := storage.Resolve(fmt.Sprintf("%s/part-%05d-%d", s.folder, p.Index, p.Task.ID()))
	if err != nil {
		return part, err
	}
	file, err := files.Create(ctx, path)
	if err != nil {
		return part, err
	}
	checksum, pager := crc32.NewIEEE(), codec.NewPager(s.element)
	err = writeAndClose(file, func(w io.Writer) error {
		buffered := bufio.NewWriterSize(io.MultiWriter(w, checksum), checkpointBuffer)
		write := func(page []byte) error { return codec.WritePage(buffered, page) }
		if err := p.each(func(chunk span) error { return pager.Encode(chunk, write) }); err != nil {
			return err
		}
		return buffered.Flush()
	})
	if err == nil {
		part.file, err = files.Stat(ctx, path)
	}
	part.checksum = checksum.Sum32()
	return part, err
}

type checkpoint struct {
	element  reflect.Type
	parts    []checkpointPart
	lifetime context.Context `codec:"-"`
}

func (s *checkpoint) NumPartitions() int       { return len(s.parts) }
func (*checkpoint) Dependencies() []Dependency { return nil }

func (s *checkpoint) PreferredLocations(partition int) []string {
	file := s.parts[partition].file
	return storage.Hosts(s.lifetime, file, 0, file.Size)
}

func (s *checkpoint) Open(task *Task) (Reader[span], error) {
	pager := codec.NewPager(s.element)
	return ComputeFunc[span](func(partition int, emit func([]span) error) error {
		part := s.parts[partition]
		file, err := storage.Open(task.Context(), part.file)
		if err != nil {
			return err
		}
		defer file.Close()
		checksum := crc32.NewIEEE()
		content := io.TeeReader(io.NewSectionReader(file, 0, part.file.Size), checksum)
		err = codec.ReadPages(bufio.NewReaderSize(content, checkpointBuffer), pager.Decoding(oneByOne(emit)))
		if err == nil && checksum.Sum32() != part.checksum {
			err = codec.ErrDamaged
		}
		if errors.Is(err, codec.ErrDamaged) {
			return fmt.Errorf("cannot read the checkpoint %s: %w", part.file.Path, err)
		}
		return err
	}), nil
}
