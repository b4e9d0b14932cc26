package column

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
)

// maxWindowEntries bounds the memory of a window, since a few bytes can stand for a list of any length.
const maxWindowEntries = 1 << 27

var errRows = errors.New("the lists of a column do not add up to the rows of its row group")

// level places an entry of a leaf in its row. Repetition is the depth of the list that it
// continues, or 0 at the start of a row; definition is how deep it is before it is NULL or empty.
type level struct{ repetition, definition uint8 }

// levels holds the levels of a leaf in a nested column.
type levels struct {
	window []level // of the rows that were asked for
	values int     // how many of those are one
	depths uint64  // has a bit for each definition level that may be among them
	wanted []byte  // 1 for each of those rows, after a 0 for all before the window

	// Those decoded from the page, which are consumed up to cursor.
	repetitions, definitions []int32
	cursor                   int
	started                  int64 // rows of the chunk that have begun
}

func (s *levels) reset() { s.definitions, s.cursor, s.started = s.definitions[:0], 0, 0 }

// mayEndIn reports whether some entry may have a definition level from low up to high.
func (s *levels) mayEndIn(low, high uint8) bool {
	return high >= 64 || s.depths&(1<<high-1)>>low != 0
}

// readNested gathers the levels and values of a window.
func (l *leafReader) readNested(w Window) error {
	l.beginWindow()
	s := &l.levels
	s.window, s.values, s.depths = s.window[:0], 0, 0
	if w.wanted() == 0 {
		return nil
	}
	if l.node.Repetition == 0 {
		if err := l.findPage(w.Start); err != nil {
			return err
		} else if l.allDefined && w.Start+int64(w.Len) <= l.pageEnd {
			return l.readDefined(w)
		}
	}
	s.markWanted(w)
	for finished := false; !finished; {
		if s.cursor == len(s.definitions) {
			if more, err := l.decodeLevels(w); err != nil || !more {
				return err
			}
		}
		var count int
		count, l.picks = s.consume(w, int32(l.node.Definition), memory.Resize(l.picks, len(s.definitions)))
		if len(s.window) > maxWindowEntries {
			return fmt.Errorf("a batch of rows holds more than %d list elements", maxWindowEntries)
		}
		if err := l.takeValues(count, l.picks); err != nil {
			return err
		}
		finished = s.cursor < len(s.definitions)
	}
	return nil
}

// readDefined reads a window that has a value in each row, all in the current page.
func (l *leafReader) readDefined(w Window) error {
	window := memory.Resize(l.levels.window, w.wanted())
	memory.Fill(window, level{definition: l.node.Definition})
	if err := l.skipTo(w.Start); err != nil {
		return err
	}
	l.levels.window, l.levels.values, l.next = window, len(window), l.next+int64(w.Len)
	return l.takeValues(w.Len, w.Rows)
}

func (s *levels) markWanted(w Window) {
	rows := w.Rows
	if rows == nil {
		rows = vector.AllRows(w.Len)
	}
	wanted := memory.Resize(s.wanted, 1+w.Len)
	clear(wanted)
	for _, row := range rows {
		wanted[1+row] = 1
	}
	s.wanted = wanted
}

// consume moves the cursor up to the end of the window, and keeps the levels of wanted rows.
// It returns how many values it passed, and in the room of picks where theirs are among them.
func (s *levels) consume(w Window, defined int32, picks []int32) (int, []int32) {
	definitions, repetitions, wanted := s.definitions[s.cursor:], s.repetitions[s.cursor:], s.wanted
	s.window = slices.Grow(s.window, len(definitions))
	room := s.window[len(s.window):][:len(definitions)]
	started := int(s.started - w.Start)
	var i, kept, count, picked int
	var depths uint64
	if w.Rows == nil && (started > 0 || started == 0 && len(repetitions) > 0 && repetitions[0] == 0) {
		// All entries are wanted, and as many as rows are left cannot reach the next window.
		for sure := min(len(wanted)-1-started, len(definitions)); sure > 64; sure = min(len(wanted)-1-started, len(definitions)-i) {
			begun, values, seen := packLevels(room[i:i+sure], repetitions[i:], definitions[i:], defined)
			i, started, count, depths = i+sure, started+begun, count+values, depths|seen
		}
		kept, picked = i, copy(picks, vector.AllRows(count))
	}
	for ; i < len(definitions); i++ {
		next := started + vector.Bit(repetitions[i] == 0)
		if next >= len(wanted) {
			break
		}
		keep, isValue := int(wanted[max(next, 0)]), vector.Bit(definitions[i] == defined)
		room[kept], picks[picked] = level{uint8(repetitions[i]), uint8(definitions[i])}, int32(count)
		depths |= 1 << (definitions[i] & 63)
		started, kept, picked, count = next, kept+keep, picked+keep&isValue, count+isValue
	}
	s.cursor, s.started = s.cursor+i, w.Start+int64(started)
	s.window, s.values, s.depths = s.window[:len(s.window)+kept], s.values+picked, s.depths|depths
	return count, picks[:picked]
}

// packLevels fills dst. It returns how many rows begin there, how many values there are, and a bit for each definition level.
func packLevels(dst []level, repetitions, definitions []int32, defined int32) (rows, values int, depths uint64) {
	repetitions, definitions = repetitions[:len(dst)], definitions[:len(dst)]
	for i, definition := range definitions {
		repetition := repetitions[i]
		dst[i] = level{uint8(repetition), uint8(definition)}
		rows, values, depths = rows+vector.Bit(repetition == 0), values+vector.Bit(definition == defined), depths|1<<(definition&63)
	}
	return rows, values, depths
}

// decodeLevels decodes some more levels, unless the window is known to be complete.
func (l *leafReader) decodeLevels(w Window) (more bool, err error) {
	s, first, limit := &l.levels, l.next, l.chunk.Entries
	repeated := l.node.Repetition > 0
	if !repeated { // Then an entry is a row, and the pages before the window need not be read.
		first, limit = max(l.next, w.Start), w.Start+int64(w.Len)
		s.started = first
	}
	if first == limit {
		if s.started != w.Start+int64(w.Len) {
			return false, errRows
		}
		return false, nil
	}
	if err := l.findPage(first); err != nil {
		return false, err
	}
	if err := l.skipTo(first); err != nil {
		return false, err
	}
	n := int(min(l.pageEnd-first, limit-first, vector.BatchRows))
	s.repetitions, s.definitions, s.cursor = memory.Resize(s.repetitions, n), memory.Resize(s.definitions, n), 0
	l.next += int64(n)
	if l.allDefined {
		memory.Fill(s.definitions, int32(l.node.Definition))
	} else if err := l.definitions.Read(s.definitions); err != nil {
		return false, err
	}
	if !repeated {
		clear(s.repetitions)
		return true, nil
	}
	if err := l.repetitions.Read(s.repetitions); err != nil {
		return false, err
	} else if first == 0 && s.repetitions[0] != 0 {
		return false, errRows
	}
	return true, nil
}
