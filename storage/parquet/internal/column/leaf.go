package column

import (
	"slices"
	"sync"

	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/parquet/internal/encoding"
	"github.com/gosql/gosql/storage/parquet/internal/footer"
	"github.com/gosql/gosql/storage/parquet/internal/page"
)

// leafReader turns windows of a column chunk into vectors.
type leafReader struct {
	chunkReader
	levels levels // of a leaf within a nested column

	// The window's values so far are in windowCodes, until a page that is not coded makes it flat.
	flat        bool
	windowCodes []int32
	values      values

	valid, pageValid vector.Bitmap
	picks, ranks     []int32
	out              vector.Vector
}

// idleLeaves keeps the scratch space of released readers for the next scan.
var idleLeaves = sync.Pool{New: func() any { return new(leafReader) }}

func (l *leafReader) release() {
	l.releasePages()
	l.values.heap.Reset(nil)
	l.out = vector.Vector{}
	idleLeaves.Put(l)
}

func (l *leafReader) seek(source *page.Source, node *footer.Node, chunk *footer.Chunk) {
	l.reset(source, node, chunk)
	l.levels.reset()
}

func (l *leafReader) beginWindow() {
	l.unpin()
	l.flat, l.windowCodes = false, l.windowCodes[:0]
}

// flatten turns the window's codes into values.
func (l *leafReader) flatten() {
	if !l.flat {
		l.flat = true
		l.values.reset(l.node, l.dictionary.entries.Buffers)
	}
	if len(l.windowCodes) > 0 {
		l.values.addEntries(&l.dictionary.entries, l.windowCodes)
		l.windowCodes = l.windowCodes[:0]
	}
}

// takeValues consumes n values of the current page, and adds to the window those at picks, or all for nil.
func (l *leafReader) takeValues(n int, picks []int32) error {
	count := n
	if picks != nil && len(picks) < n {
		count = len(picks)
	} else {
		picks = nil
	}
	switch {
	case count == 0:
		return l.skipValues(n)
	case l.coded:
		at := len(l.windowCodes)
		l.windowCodes = slices.Grow(l.windowCodes, count)[:at+count]
		return l.readCodes(l.windowCodes[at:], n, picks)
	case l.decoder.strings != nil:
		l.pin()
	}
	l.flatten()
	return l.decoder.addTo(&l.values, n, picks)
}

// finishFlat returns the window as a flat vector of n rows, whose NULLs valid marks.
func (l *leafReader) finishFlat(n int, valid vector.Bitmap) *vector.Vector {
	l.flatten()
	return l.values.finish(&l.out, n, valid)
}

// finish is finishFlat, but keeps the codes of a window that has nothing else.
func (l *leafReader) finish(n int, valid vector.Bitmap) *vector.Vector {
	if l.flat || l.dictionary.entries.ID == 0 {
		return l.finishFlat(n, valid)
	}
	entries, count := &l.dictionary.entries, len(l.windowCodes)
	if count < n {
		l.windowCodes = slices.Grow(l.windowCodes, n-count)[:n]
		encoding.Spread(l.windowCodes, count, valid, int32(entries.Len))
	}
	if count < n || l.chunk.Nulls > 0 || l.dictionary.nullable.ID != 0 {
		entries = l.dictionary.withNull()
	}
	l.out = vector.Vector{} // It may have pointed into a page, which it must not take for its own storage.
	return l.out.SetDictionary(entries, l.windowCodes)
}
