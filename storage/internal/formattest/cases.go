package formattest

import (
	"cmp"
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/textfile"
)

// WithSplitBytes cuts text files into splits of some size until a test ends.
func WithSplitBytes(t testing.TB, size int64) {
	usual := textfile.SplitBytes
	textfile.SplitBytes = size
	t.Cleanup(func() { textfile.SplitBytes = usual })
}

// RunCases reads the file of each case in a data-driven test, and gives its columns and rows, or the error.
// A case begins with lines such as "@sep ;" for options, or "@schema a INT". In what follows, %XX stands for
// a byte, and a last % for no line break. Every size of split must give the same.
func RunCases(t *testing.T, path string, f format.Format, parseSchema func(string) (types.Schema, error)) {
	datadriven.RunTest(t, path, func(t *testing.T, c *datadriven.TestData) string {
		var options Options
		var schema types.Schema
		content := c.Input + "\n"
		for strings.HasPrefix(content, "@") {
			var line string
			line, content, _ = strings.Cut(content, "\n")
			if name, value, _ := strings.Cut(line[1:], " "); name != "schema" {
				options = append(options, name, unescape(value))
			} else if columns, err := parseSchema(value); err != nil {
				t.Fatal(err)
			} else {
				schema = columns
			}
		}
		content = unescape(strings.TrimSuffix(content, "%\n"))
		whole := outcome(t, f, content, schema, options)
		for _, size := range []int64{7, 31} {
			WithSplitBytes(t, size)
			if cut := outcome(t, f, content, schema, options); cut != whole {
				t.Errorf("%s: in splits of %d bytes the result is\n%s", c.Pos, size, cut)
			}
		}
		WithSplitBytes(t, 1<<20)
		return whole
	})
}

// outcome returns the columns and the rows of a file, or else its error.
func outcome(t testing.TB, f format.Format, content string, schema types.Schema, options Options) string {
	path := Save(t, "file", content)
	columns, lines, err := Read(t, f, path, schema, options)
	if named, ok := errors.AsType[*sqlerr.Error](err); ok {
		return named.Condition + ": " + strings.ReplaceAll(named.Message, filepath.Dir(path)+"/", "") + "\n"
	} else if err != nil {
		t.Fatal(err)
	}
	return strings.Join(append([]string{cmp.Or(columns, "no columns")}, lines...), "\n") + "\n"
}

// CheckSplits fails if a file gives other rows when it is cut into splits. Of two faults, either may come first.
func CheckSplits(t testing.TB, f format.Format, content string, schema types.Schema, options Options) {
	const fault = "MALFORMED_RECORD_IN_PARSING: "
	whole := outcome(t, f, content, schema, options)
	WithSplitBytes(t, int64(8+len(content)/5))
	if cut := outcome(t, f, content, schema, options); cut != whole && (!strings.HasPrefix(cut, fault) || !strings.HasPrefix(whole, fault)) {
		t.Errorf("whole:\n%s\nin splits:\n%s", whole, cut)
	}
}

func unescape(text string) string {
	plain, rest, found := strings.Cut(text, "%")
	if code, err := strconv.ParseUint(rest[:min(2, len(rest))], 16, 8); found && err == nil {
		return plain + string([]byte{byte(code)}) + unescape(rest[2:])
	}
	return text
}
