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
			new(Follower).Append(nil, &path, value)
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

func FuzzATextReadsTheSameAfterAnother(f *testing.F) {
	texts := []string{
		`{"a": 1, "b": {"c": "x", "d": []}, "e": [2, {}]}`, `{"a": "long", "b": {"c": null, "d": []}, "e": [true, {}]} more`,
		`{"a": [1], "b": {"c": 2.5, "d": []}, "e": [2, {}]}`, `{"a": 1, "b": {"c": "x", "d": []}, "e": [2, {}]`,
		`{"a": NaN, "b": {"c": "x", "d": []}, "e": [2, {}]}`, `{"a": 01, "b": {"c": "\u0041", "d": []}, "e": [2, {}]}`,
		`{"b": {"c": null, "c": 2}}`, `{"b": {"c": 1, "c": 2}}`, `[]`, `[1]`, `7`, ``,
	}
	for _, first := range texts {
		for _, second := range texts {
			f.Add(`$.b.c`, first, second)
		}
		f.Add(`$.e[1]`, texts[0], first)
	}
	f.Fuzz(func(t *testing.T, pathText, first, second string) {
		path, _ := Compile(pathText)
		used := json.Document{OnlyFinite: true}
		var follower Follower
		for _, text := range []string{first, second, first} {
			got, ok := used.Read([]byte(text))
			want, valid := (&json.Document{OnlyFinite: true}).Read([]byte(text))
			if ok != valid {
				t.Fatalf("%s is valid: got %v", text, ok)
			} else if !ok {
				continue
			}
			gotMatch, found := follower.Append(nil, &path, got)
			wantMatch, exists := path.append(nil, want, bare)
			if string(got.Append(nil)) != string(want.Append(nil)) || string(got.Raw()) != string(want.Raw()) || found != exists || string(gotMatch) != string(wantMatch) {
				t.Errorf("%s reads as %s, with %s at %s", text, got.Append(nil), gotMatch, pathText)
			}
		}
	})
}
