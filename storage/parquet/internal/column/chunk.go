package column

import (
	"errors"
	"fmt"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/parquet/internal/buffer"
	"github.com/gosql/gosql/storage/parquet/internal/encoding"
	"github.com/gosql/gosql/storage/parquet/internal/footer"
	"github.com/gosql/gosql/storage/parquet/internal/page"
)

var (
	errEntries         = errors.New("the pages hold more values than the footer states")
	errNoDictionary    = errors.New("a page refers to a dictionary that is missing")
	errStrayDictionary = errors.New("a dictionary is not the first page of its chunk")
)

// chunkReader moves forward over the entries of a column chunk: its values, NULLs and empty lists.
type chunkReader struct {
	node       *footer.Node
	chunk      *footer.Chunk
	pages      page.Reader
	dictionary dictionary

	// next is the first entry whose levels are unread. The current page ends before pageEnd.
	next, pageEnd int64
	loaded        bool

	repetitions, definitions encoding.Hybrid
	allDefined               bool // Every entry of the page is a value, and definitions is not used.
	coded                    bool // The page's values are in codes rather than decoder.
	codes                    encoding.Hybrid
	decoder                  valueDecoder

	// The first pinned buffers hold pages that strings of the current window point into.
	buffers [][]byte
	current int
	pinned  int
	scratch []int32
}

func (c *chunkReader) reset(source *page.Source, node *footer.Node, chunk *footer.Chunk) {
	c.node, c.chunk, c.next, c.pageEnd, c.loaded = node, chunk, 0, 0, false
	c.pages.Reset(source, chunk.Codec, chunk.Offset, chunk.Length)
	c.dictionary.reset()
}

func (c *chunkReader) releasePages() {
	c.pages.Release()
	buffer.Release(c.dictionary.page)
	for _, page := range c.buffers {
		buffer.Release(page)
	}
	c.dictionary.values.heap.Reset(nil)
	*c = chunkReader{dictionary: dictionary{values: c.dictionary.values}, scratch: c.scratch}
}

// pin keeps the current page from being overwritten until unpin.
func (c *chunkReader) pin() { c.pinned = c.current + 1 }

func (c *chunkReader) unpin() {
	if c.current > 0 {
		c.buffers[0], c.buffers[c.current] = c.buffers[c.current], c.buffers[0]
	}
	c.current, c.pinned = 0, 0
}

// findPage loads the page that holds an entry. Of the pages before it, only the headers are read.
func (c *chunkReader) findPage(entry int64) error {
	for entry >= c.pageEnd {
		if err := c.pages.Next(); err != nil {
			return err
		}
		switch header := &c.pages.Header; header.Kind {
		case page.Dictionary:
			if c.pageEnd > 0 || c.dictionary.entries.ID != 0 {
				return errStrayDictionary
			} else if err := c.dictionary.load(&c.pages, c.node); err != nil {
				return err
			}
		case page.DataV1, page.DataV2:
			c.next, c.pageEnd, c.loaded = c.pageEnd, c.pageEnd+int64(header.Entries), false
			if c.pageEnd > c.chunk.Entries {
				return errEntries
			}
		}
	}
	if c.loaded {
		return nil
	}
	c.loaded = true
	return c.load()
}

func (c *chunkReader) load() (err error) {
	if c.current = c.pinned; c.current == len(c.buffers) {
		c.buffers = append(c.buffers, nil)
	}
	if c.buffers[c.current], err = c.pages.Load(c.buffers[c.current]); err != nil {
		return err
	}
	header, node, data := &c.pages.Header, c.node, c.buffers[c.current]
	if header.Kind == page.DataV2 {
		c.repetitions.ResetLevels(data[:header.RepetitionBytes], int(node.Repetition))
		c.definitions.ResetLevels(data[header.RepetitionBytes:][:header.DefinitionBytes], int(node.Definition))
		data = data[header.RepetitionBytes+header.DefinitionBytes:]
	} else if data, err = resetLevels(&c.repetitions, header.RepetitionEncoding, data, node.Repetition, header.Entries); err != nil {
		return err
	} else if data, err = resetLevels(&c.definitions, header.DefinitionEncoding, data, node.Definition, header.Entries); err != nil {
		return err
	}
	c.allDefined = node.Definition == 0 || c.definitions.Repeats(int32(node.Definition), header.Entries)
	c.coded = header.Encoding == encoding.RLEDictionary || header.Encoding == encoding.PlainDictionary
	switch {
	case !c.coded:
		return c.decoder.reset(node.Leaf, header.Encoding, data)
	case c.dictionary.entries.ID == 0:
		return errNoDictionary
	}
	return c.codes.ResetCodes(data, c.dictionary.entries.Len)
}

// resetLevels begins the levels that a V1 page's data starts with, and returns what follows them.
func resetLevels(levels *encoding.Hybrid, kind encoding.Kind, data []byte, greatest uint8, n int) ([]byte, error) {
	switch {
	case greatest == 0:
		return data, nil
	case kind == encoding.RLE:
		return levels.ResetPrefixed(data, int(greatest))
	case kind == encoding.BitPacked:
		return levels.ResetBitPacked(data, int(greatest), n)
	}
	return nil, fmt.Errorf("a page's levels have the unknown encoding %d", kind)
}

// skipTo passes over the entries before one of the current page, in a leaf that is not repeated.
func (c *chunkReader) skipTo(entry int64) error {
	entries := int(entry - c.next)
	count := entries
	for ; entries > 0 && !c.allDefined; entries -= len(c.scratch) {
		c.scratch = memory.Resize(c.scratch, min(entries, vector.BatchRows))
		if err := c.definitions.Read(c.scratch); err != nil {
			return err
		}
		for _, level := range c.scratch {
			count -= vector.Bit(level != int32(c.node.Definition))
		}
	}
	c.next = entry
	return c.skipValues(count)
}

func (c *chunkReader) skipValues(n int) error {
	switch {
	case n == 0:
		return nil
	case c.coded:
		return c.codes.Skip(n)
	}
	return c.decoder.skip(n)
}

// readCodes consumes n codes, and sets dst to those at picks, or all for nil.
func (c *chunkReader) readCodes(dst []int32, n int, picks []int32) error {
	if picks == nil {
		return c.codes.Read(dst)
	}
	return c.codes.Gather(dst, n, picks)
}
