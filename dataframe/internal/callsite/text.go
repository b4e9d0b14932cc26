package callsite

import (
	"errors"
	"reflect"
	"slices"

	"github.com/gosql/gosql/internal/sqlerr"
)

// Adopt takes what a parser has just made of some text, and turns each place
// in the tree or in the error into a place within the present call.
func Adopt[Tree any](text string, tree Tree, err error) (Tree, error) {
	t := &sqlText{call: Here(), lineStarts: []int{0}, seen: map[reflect.Value]bool{}}
	for i := range len(text) {
		if text[i] == '\n' {
			t.lineStarts = append(t.lineStarts, i+1)
		}
	}
	if cause, ok := errors.AsType[*sqlerr.Error](err); ok {
		return tree, &sqlerr.Error{Condition: cause.Condition, Message: cause.Message, At: t.place(cause.At)}
	}
	t.adopt(reflect.ValueOf(tree))
	return tree, err
}

type sqlText struct {
	call       sqlerr.Span
	lineStarts []int
	seen       map[reflect.Value]bool // pointers, as a parser may use a node twice
}

func (t *sqlText) place(at sqlerr.Span) sqlerr.Span {
	line, _ := slices.BinarySearch(t.lineStarts, at.Start+1)
	position := at.Start - t.lineStarts[line-1] + 1
	if at == (sqlerr.Span{}) || position >= 1<<positionBits {
		return t.call
	}
	return sqlerr.Span{Start: t.call.Start, End: line<<positionBits | position}
}

func (t *sqlText) adopt(v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface:
		t.adopt(v.Elem())
	case reflect.Pointer:
		if !t.seen[v] {
			t.seen[v] = true
			t.adopt(v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			t.adopt(v.Index(i))
		}
	case reflect.Struct:
		if v.Type() != reflect.TypeFor[sqlerr.Span]() {
			for _, field := range v.Fields() {
				t.adopt(field)
			}
		} else if at := v.Addr().Interface().(*sqlerr.Span); at.Start >= 0 {
			*at = t.place(*at)
		}
	}
}
