package memory

import (
	"cmp"
	"fmt"
	"io"
	"os"
)

// ScratchFile holds spilled bytes, private to the user. One goroutine appends, and any may read.
type ScratchFile struct {
	budget   *Budget
	file     *os.File
	size     int64
	unlinked bool
}

// Extent is a range of a ScratchFile.
type Extent struct{ Offset, Length int64 }

// Fault is called before each use of a scratch file, and its error takes the place of that. Tests set it.
var Fault = func() error { return nil }

// NewScratchFile creates an empty file in the budget's scratch folder.
func (b *Budget) NewScratchFile() (*ScratchFile, error) {
	if err := Fault(); err != nil {
		return nil, errSpill(err)
	}
	file, err := os.CreateTemp(cmp.Or(b.scratch, temporaryFolder()), "gosql-spill-")
	if err != nil {
		return nil, errSpill(err)
	}
	// A file without a name goes away with the process, however that ends. Windows refuses.
	return &ScratchFile{budget: b, file: file, unlinked: os.Remove(file.Name()) == nil}, nil
}

func errSpill(err error) error {
	return fmt.Errorf("cannot spill to disk (spark.local.dir chooses the folder): %w", err)
}

// Append writes data at the end of the file.
func (f *ScratchFile) Append(data []byte) (Extent, error) {
	if err := Fault(); err != nil {
		return Extent{}, errSpill(err)
	}
	if _, err := f.file.WriteAt(data, f.size); err != nil {
		return Extent{}, errSpill(err)
	}
	written := Extent{Offset: f.size, Length: int64(len(data))}
	f.size += written.Length
	f.budget.spilled.Add(written.Length)
	f.budget.unreported.Add(written.Length)
	return written, nil
}

// Size returns the bytes appended so far.
func (f *ScratchFile) Size() int64 { return f.size }

// Open returns a reader of bytes that have been appended.
func (f *ScratchFile) Open(e Extent) *io.SectionReader {
	return io.NewSectionReader(f, e.Offset, e.Length)
}

// ReadAt reads bytes that have been appended.
func (f *ScratchFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := Fault(); err != nil {
		return 0, err
	}
	return f.file.ReadAt(p, offset)
}

// Discard deletes the file. Nothing in it is needed any more, so no failure matters.
func (f *ScratchFile) Discard() {
	_ = f.file.Close()
	if !f.unlinked {
		_ = os.Remove(f.file.Name())
	}
}
