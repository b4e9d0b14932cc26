package textfile

import (
	"context"
	"slices"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/cell"
)

// Mode says what becomes of a bad record.
type Mode string

// Spark's modes, and what holds without one: an error, but for a record that merely differs from the schema in width.
const (
	Strict        Mode = ""
	Permissive    Mode = "PERMISSIVE"
	DropMalformed Mode = "DROPMALFORMED"
	FailFast      Mode = "FAILFAST"
)

// Policy is how a table treats bad records. It is plain data.
type Policy struct {
	Mode        Mode
	CorruptName string
}

// PolicyOf reads the options mode and columnNameOfCorruptRecord. A schema with that column makes the default permissive.
func PolicyOf(options *format.Options, schema types.Schema) Policy {
	p := Policy{
		Mode:        Mode(options.Choice("mode", "", string(Permissive), string(DropMalformed), string(FailFast))),
		CorruptName: options.Text("columnNameOfCorruptRecord", "_corrupt_record"),
	}
	if i := p.CorruptColumn(schema); i >= 0 && schema[i].Type.Kind != types.KindString {
		options.Fail(sqlerr.New("INVALID_CORRUPT_RECORD_TYPE", "The column %s, for corrupt records, must be a STRING.", p.CorruptName))
	} else if i >= 0 && p.Mode == Strict {
		p.Mode = Permissive
	}
	return p
}

// CorruptColumn returns the place of the column for the text of bad records, or -1.
func (p Policy) CorruptColumn(schema types.Schema) int {
	return slices.IndexFunc(schema, func(field types.Field) bool { return p.CorruptName != "" && field.Name == p.CorruptName })
}

// Fails reports whether a bad record is an error.
func (p Policy) Fails() bool { return p.Mode == Strict || p.Mode == FailFast }

// Span is a range of a Window's text.
type Span = cell.Span

// Window is the records that a parser has found in a reader's Lines.
type Window struct {
	Reader
	Policy
	Records []Span
	bad     []int32
	err     error
}

// Fail notes a bad record. The cause is a format.
func (w *Window) Fail(row int, cause string, args ...any) {
	if w.bad = append(w.bad, int32(row)); w.Fails() && w.err == nil {
		w.err = w.Malformed(int(w.Records[row].Start), cause+". To read on, set the option mode to PERMISSIVE or DROPMALFORMED", args...)
	}
}

// Parser reads one format.
type Parser interface {
	// Begin is called when the window has been opened on a split.
	Begin(w *Window, split Split) error
	// Find adds up to vector.BatchRows whole records of w.Lines to w.Records, and returns how many bytes it is done with.
	Find(w *Window) int
	// Convert makes out a column's values in some of the records, with NULL for those that Fail.
	Convert(w *Window, out *vector.Vector, column int, rows []int32)
}

// Scanner is the format.Scanner of a text table.
type Scanner struct {
	Window
	ctx     context.Context
	table   *Table
	parser  Parser
	corrupt int
	used    int // bytes of Lines

	kept, chosen []int32
	isBad        []bool
	columns      []vector.Vector
	scratch      vector.Vector
}

// NewScanner returns a scanner for one goroutine.
func (t *Table) NewScanner(ctx context.Context, policy Policy, parser Parser) *Scanner {
	return &Scanner{Policy: policy, ctx: ctx, table: t, parser: parser, corrupt: policy.CorruptColumn(t.Columns), columns: make([]vector.Vector, len(t.Columns))}
}

func (s *Scanner) Seek(index int) error {
	split := s.table.Splits[index]
	if err := s.Open(s.ctx, s.table.Files[split.File], split, s.table.Charset); err != nil {
		return err
	}
	s.used = 0
	return s.parser.Begin(&s.Window, split)
}

func (s *Scanner) Next() (int, error) {
	for needsMore := false; ; {
		s.Drop(s.used)
		if needsMore || len(s.Lines) == 0 {
			if s.used = 0; s.Ended {
				return 0, nil
			}
			if err := s.More(); err != nil {
				return 0, err
			}
		}
		s.Records, s.bad, s.err = s.Records[:0], s.bad[:0], nil
		s.used = s.parser.Find(&s.Window)
		needsMore = s.used == 0
		s.kept = append(s.kept[:0], vector.AllRows(len(s.Records))...)
		if s.Mode == DropMalformed {
			isBad := s.markBad()
			s.kept = slices.DeleteFunc(s.kept, func(row int32) bool { return isBad[row] })
		}
		if len(s.kept) > 0 || s.err != nil {
			return len(s.kept), s.err
		}
	}
}

// markBad converts every column, to learn which records are bad.
func (s *Scanner) markBad() []bool {
	for column, field := range s.table.Columns {
		if column != s.corrupt {
			s.parser.Convert(&s.Window, s.scratch.Reset(field.Type, len(s.Records)), column, vector.AllRows(len(s.Records)))
		}
	}
	s.isBad = append(s.isBad[:0], make([]bool, len(s.Records))...)
	for _, row := range s.bad {
		s.isBad[row] = true
	}
	return s.isBad
}

// AnyBad reports whether a record of the window has been found bad so far.
func (s *Scanner) AnyBad() bool { return len(s.bad) > 0 }

func (s *Scanner) Column(column int, rows []int32) (*vector.Vector, error) {
	if rows == nil {
		rows = s.kept
	} else if len(s.kept) < len(s.Records) {
		s.chosen = append(s.chosen[:0], rows...)
		vector.Take(s.chosen, s.kept, rows)
		rows = s.chosen
	}
	out := s.columns[column].Reset(s.table.Columns[column].Type, len(rows))
	if column != s.corrupt {
		s.parser.Convert(&s.Window, out, column, rows)
		return out, s.err
	}
	isBad := s.markBad()
	for i, row := range rows {
		if record := s.Records[row]; isBad[row] {
			out.SetBytes(i, s.Lines[record.Start:record.End])
		} else {
			out.SetNull(i)
		}
	}
	return out, s.err
}

func (s *Scanner) Close() error {
	s.Reader.Close()
	return nil
}

// Each calls visit for each window of a split, and closes the scanner.
func (s *Scanner) Each(split int, visit func()) error {
	defer s.Close()
	for n, err := 0, s.Seek(split); ; visit() {
		if err == nil {
			n, err = s.Next()
		}
		if n == 0 || err != nil {
			return err
		}
	}
}

// Excerpt returns the start of a value, for a message.
func Excerpt(text []byte) string {
	const longest = 60
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}
