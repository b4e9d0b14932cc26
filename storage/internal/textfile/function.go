package textfile

import (
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/vector"
)

// CheckForFunction refuses a policy that a function such as from_json cannot follow.
func (p Policy) CheckForFunction() error {
	if p.Mode == DropMalformed {
		return sqlerr.New("PARSE_MODE_UNSUPPORTED", "A function cannot drop rows: its mode is PERMISSIVE or FAILFAST.")
	}
	return nil
}

// BadValue deals with a text that such a function could not wholly read into a row.
func (p Policy) BadValue(out *vector.Vector, row int, text []byte, format string) error {
	if p.Mode == FailFast {
		return sqlerr.New("MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION", "The text %q is no %s of the type %s. The mode PERMISSIVE gives NULL for what does not fit.",
			Excerpt(text), format, out.Type.SQL())
	}
	if corrupt := p.CorruptColumn(out.Type.Fields); corrupt >= 0 && out.Type.IsStruct() {
		out.Children[corrupt].Validity().Set(row)
		out.Children[corrupt].SetBytes(row, text)
	}
	return nil
}
