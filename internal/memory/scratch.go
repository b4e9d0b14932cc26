package memory

import (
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

// NewScratchFile creates an empty file in the budget's scratch folder.
func (b *Budget) NewScratchFile() (*ScratchFile, error) {
	file, err := os.CreateTemp(b.scratch, "gosql-spill-")
	if err != nil {
		return nil, fmt.Errorf("cannot spill to disk: %w", err)
	}
	// A file without a name goes away with the process, however that ends. Windows refuses.
	return &ScratchFile{budget: b, file: file, unlinked: os.Remove(file.Name()) == nil}, nil
}

// Append writes data at the end of the file.
func (f *ScratchFile) Append(data []byte) (Extent, error) {
	if _, err := f.file.WriteAt(data, f.size); err != nil {
		return Extent{}, fmt.Errorf("cannot spill to disk: %w", err)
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
	return io.NewSectionReader(f.file, e.Offset, e.Length)
}

// Discard deletes the file. Nothing in it is needed any more, so no failure matters.
func (f *ScratchFile) Discard() {
	_ = f.file.Close()
	if !f.unlinked {
		_ = os.Remove(f.file.Name())
	}
}
