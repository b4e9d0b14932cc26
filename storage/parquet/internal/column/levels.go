package column

import (
	"errors"
	"fmt"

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

	// Those decoded from the page, which are consumed up to cursor.
	repetitions, definitions []int32
	cursor                   int
	started                  int64 // rows of the chunk that have begun
}

func (s *levels) reset() { s.definitions, s.cursor, s.started = s.definitions[:0], 0, 0 }

// readNested gathers the levels and values of a window.
func (l *leafReader) readNested(w Window) error {
	l.beginWindow()
	s, end := &l.levels, w.Start+int64(w.Len)
	s.window = s.window[:0]
	if w.wanted() == 0 {
		return nil
	}
	rows, keep := w.Rows, false
	if rows == nil {
		rows = vector.AllRows(w.Len)
	}
	for finished := false; !finished; {
		if s.cursor == len(s.definitions) {
			if more, err := l.decodeLevels(w); err != nil || !more {
				return err
			}
		}
		l.picks = memory.Resize(l.picks, len(s.definitions))
		count, picked := 0, 0
		for ; s.cursor < len(s.definitions); s.cursor++ {
			entry := level{uint8(s.repetitions[s.cursor]), uint8(s.definitions[s.cursor])}
			if entry.repetition == 0 {
				if finished = s.started == end; finished {
					break
				}
				if keep = len(rows) > 0 && w.Start+int64(rows[0]) == s.started; keep {
					rows = rows[1:]
				}
				s.started++
			}
			isValue := vector.Bit(entry.definition == l.node.Definition)
			if keep {
				s.window = append(s.window, entry)
				l.picks[picked] = int32(count)
				picked += isValue
			}
			count += isValue
		}
		if len(s.window) > maxWindowEntries {
			return fmt.Errorf("a batch of rows holds more than %d list elements", maxWindowEntries)
		}
		if err := l.takeValues(count, l.picks[:picked]); err != nil {
			return err
		}
	}
	return nil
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
		for i := range s.definitions {
			s.definitions[i] = int32(l.node.Definition)
		}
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
