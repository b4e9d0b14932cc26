// Package jsonpath follows the paths that get_json_object and variant_get take, such as $.items[0]['a b'].
package jsonpath

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gosql/gosql/storage/json"
)

type stepKind uint8

const (
	byKey stepKind = iota
	byIndex
	everyElement
	everyKey // Spark reads it, but it matches nothing
)

type step struct {
	kind  stepKind
	key   string
	index int
}

// Path leads from a value to parts of it.
type Path []step

// Compile reports false for a text that is no path of get_json_object.
func Compile(text string) (Path, bool) { return compile(text, true) }

// CompileDefinite is Compile for variant_get, which has no wildcards, and takes keys in either kind of quote.
func CompileDefinite(text string) (Path, bool) { return compile(text, false) }

func compile(text string, wildcards bool) (path Path, ok bool) {
	if text, ok = strings.CutPrefix(text, "$"); !ok {
		return nil, false
	}
	for text != "" {
		var next step
		switch {
		case text[0] == '.':
			end := strings.IndexAny(text[1:]+".", ".[") + 1
			next.key, text, ok = text[1:end], text[end:], end > 1
		case strings.HasPrefix(text, "['"), strings.HasPrefix(text, `["`) && !wildcards:
			next.key, text, ok = strings.Cut(text[2:], text[1:2]+"]")
		case strings.HasPrefix(text, "[*]") && wildcards:
			next.kind, text = everyElement, text[3:]
		case text[0] == '[':
			digits, rest, closed := strings.Cut(text[1:], "]")
			index, err := strconv.ParseUint(digits, 10, 31)
			next, text, ok = step{kind: byIndex, index: int(index)}, rest, closed && err == nil
		default:
			ok = false
		}
		if !ok {
			return nil, false
		}
		if next.key == "*" && wildcards {
			next.kind = everyKey
		}
		path = append(path, next)
	}
	return path, true
}

// Find returns the value that a path leads to. One with a wildcard leads to none.
func (p Path) Find(value json.Value) (_ json.Value, found bool) {
	for _, s := range p {
		if value, found = s.member(value); !found {
			return value, false
		}
	}
	return value, true
}

func (s step) member(value json.Value) (json.Value, bool) {
	if kind := value.Kind(); s.kind == byKey && kind == json.Object || s.kind == byIndex && kind == json.Array {
		for key, member := range value.Members() {
			if kind == json.Object && string(key) == s.key || kind == json.Array && s.index == 0 {
				return member, true
			}
			s.index--
		}
	}
	return value, false
}

// style is how matches are written. Hive set these rules, and Spark keeps them.
type style uint8

const (
	bare      style = iota // a string loses its quotes
	quoted                 // within an array of matches
	flattened              // an array gives its elements
)

// Follower follows paths in the texts of one Document, and remembers where the last led while their layout stays.
type Follower struct {
	path   *Path
	layout json.Layout
	value  json.Value
	found  bool
}

// Append writes what a path matches in a whole text to an empty buffer, as get_json_object does, and reports whether anything does.
func (f *Follower) Append(dst []byte, path *Path, root json.Value) ([]byte, bool) {
	if layout := root.Layout(); layout != f.layout || path != f.path {
		f.path, f.layout = path, layout
		f.value, f.found = path.Find(root)
	}
	if f.found {
		switch f.value.Kind() {
		case json.String:
			return append(dst, f.value.Text()...), true
		case json.Null: // A later member may have the same key.
		default:
			return f.value.Append(dst), true
		}
	}
	return path.append(dst, root, bare)
}

func (p Path) append(dst []byte, value json.Value, how style) (_ []byte, found bool) {
	switch kind := value.Kind(); {
	case len(p) == 0 && kind == json.String && how == bare:
		return append(dst, value.Text()...), true
	case len(p) == 0 && kind == json.Array && how == flattened:
		dst, count := p.appendEach(dst, value, how)
		return dst, count > 0
	case len(p) == 0:
		return value.Append(separated(dst)), true
	case p[0].kind == everyElement && kind == json.Array:
		return p[1:].appendMatches(dst, value, how)
	case p[0].kind == byKey && kind == json.Object:
		for key, member := range value.Members() {
			if string(key) == p[0].key && member.Kind() != json.Null {
				if dst, found = p[1:].append(dst, member, how); found {
					break
				}
			}
		}
		return dst, found
	case p[0].kind == byIndex && len(p) > 1 && p[1].kind == everyElement:
		how = quoted
	}
	member, found := p[0].member(value)
	if !found {
		return dst, false
	}
	return p[1:].append(dst, member, how)
}

func separated(dst []byte) []byte {
	if len(dst) > 0 && dst[len(dst)-1] != '[' {
		return append(dst, ',')
	}
	return dst
}

func (p Path) appendEach(dst []byte, array json.Value, how style) (_ []byte, matches int) {
	for _, element := range array.Members() {
		var found bool
		if dst, found = p.append(dst, element, how); found {
			matches++
		}
	}
	return dst, matches
}

// appendMatches writes an array of what the path matches in each element. Outside another such array, a sole match stands alone.
func (p Path) appendMatches(dst []byte, array json.Value, how style) ([]byte, bool) {
	bracketed := how == quoted
	if how = max(how, quoted); len(p) > 0 && p[0].kind == everyElement {
		p, how, bracketed = p[1:], flattened, true
	}
	before := len(dst)
	dst = separated(dst)
	bracket := len(dst)
	dst, matches := p.appendEach(append(dst, '['), array, how)
	switch {
	case bracketed || matches > 1:
		return append(dst, ']'), matches > 0
	case matches == 1:
		return slices.Delete(dst, bracket, bracket+1), true
	}
	return dst[:before], false
}
