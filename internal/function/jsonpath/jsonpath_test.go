package jsonpath

import (
	"testing"

	"github.com/gosql/gosql/storage/json"
)

// Whatever a definite path finds is written as JSON that reads back the same.
func FuzzPaths(f *testing.F) {
	f.Add(`$.a[1]['b c']`, `{"a": [0, {"b c": {"\u0061": [1.50, "x\n"]}}]}`)
	f.Add(`$[*].a[*][*]`, `[{a: [[007], 'x']}, /* note */ null]`)
	f.Fuzz(func(t *testing.T, pathText, text string) {
		document := json.Document{OnlyFinite: true, Lenient: json.Leniency{ControlCharacters: true, AnyEscape: true, LeadingZeros: true, Comments: true, BareKeys: true}}
		value, ok := document.Read([]byte(text))
		if path, valid := Compile(pathText); ok && valid {
			path.Append(nil, value)
		}
		if path, valid := CompileDefinite(pathText); ok && valid {
			if part, found := path.Find(value); found {
				written := part.Append(nil)
				if again, ok := new(json.Document).Read(written); !ok || string(again.Append(nil)) != string(written) {
					t.Errorf("%s of %s was written as %s", pathText, text, written)
				}
			}
		}
	})
}
