package sql

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func split(t *testing.T, input io.Reader, options Options) (all []Source) {
	t.Helper()
	splitter := NewSplitter(input)
	for {
		source, err := splitter.Next(registry[DefaultDialect], options)
		if errors.Is(err, io.EOF) {
			return all
		}
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, source)
	}
}

func TestSplit(t *testing.T) {
	for script, want := range map[string][]Source{
		"":                              nil,
		" ;; -- a;\n/* b; */":           nil,
		"a;b":                           {{"a", 1, 1, true}, {"b", 1, 3, false}},
		"\uFEFFé ;\r\n  -- c\r\n  b\n;": {{"é", 1, 1, true}, {"b", 3, 3, true}},
		`'x;\';' ";" ` + "`;\\`;":       {{`'x;\';' ";" ` + "`;\\`", 1, 1, true}},
		`r'\'; or'\';';`:                {{`r'\'`, 1, 1, true}, {`or'\';'`, 1, 7, true}},
		"a /* /* ; */ ; */ b;":          {{"a /* /* ; */ ; */ b", 1, 1, true}},
		"a -- it's \\\n; still\nb;":     {{"a -- it's \\\n; still\nb", 1, 1, true}},
		"a 'never closed; b":            {{"a 'never closed; b", 1, 1, false}},
		"a; /* never closed; b":         {{"a", 1, 1, true}, {"/* never closed; b", 1, 4, false}},
		"a \xff\xe2;":                   {{"a \xff\xe2", 1, 1, true}},
	} {
		if got := split(t, iotest.OneByteReader(strings.NewReader(script)), Options{}); !slices.Equal(got, want) {
			t.Errorf("%q:\n got %+v\nwant %+v", script, got, want)
		}
	}
}

func TestSplitDoubleQuotedIdentifiers(t *testing.T) {
	if got := split(t, strings.NewReader(`"a\"; b`), Options{DoubleQuotedIdentifiers: true}); len(got) != 2 {
		t.Errorf("got %+v, want two statements", got)
	}
}

func TestSplitReadsNothingPastSemicolon(t *testing.T) {
	broken := errors.New("broken pipe")
	splitter := NewSplitter(io.MultiReader(strings.NewReader("SELECT 1;"), strings.NewReader("DROP TABLE t"), iotest.ErrReader(broken)))
	source, err := splitter.Next(registry[DefaultDialect], Options{})
	if source.Text != "SELECT 1" || err != nil || splitter.input.Buffered() > 0 {
		t.Errorf("got %+v, %v, with %d bytes read ahead", source, err, splitter.input.Buffered())
	}
	if source, err = splitter.Next(registry[DefaultDialect], Options{}); !errors.Is(err, broken) {
		t.Errorf("a statement that an error cut short gives %+v, %v", source, err)
	}
}
