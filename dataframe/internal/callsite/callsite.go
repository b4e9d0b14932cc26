// Package callsite lets a plan remember which lines of a Go program built it.
//
// A place in a program rides in a sqlerr.Span, so that the analyzer and the kernels
// report it as they would a place in a statement. Start is a program counter, negated.
// If the call passed SQL text, End is the line and position in that.
package callsite

import (
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
)

// Place is a call in a program.
type Place struct {
	File string
	Line int
	// SQLLine and SQLPosition count from 1 in the text that the call passed, or are 0.
	SQLLine, SQLPosition int
}

const positionBits = 16

var module = strings.TrimSuffix(reflect.TypeFor[Place]().PkgPath(), "dataframe/internal/callsite")

// Here returns the innermost call from outside the API.
func Here() sqlerr.Span {
	var stack [16]uintptr
	for _, pc := range stack[:runtime.Callers(2, stack[:])] {
		if !withinAPI(frame(pc).Function) {
			return sqlerr.Span{Start: -int(pc)}
		}
	}
	return sqlerr.Span{}
}

func withinAPI(function string) bool {
	name, ours := strings.CutPrefix(function, module)
	return ours && slices.ContainsFunc([]string{"dataframe.", "dataframe/fn.", "dataframe/internal/", "session."},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func frame(pc uintptr) runtime.Frame {
	f, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	return f
}

// Lookup returns the place that a span stands for, if it is one of this package's.
func Lookup(at sqlerr.Span) (Place, bool) {
	if at.Start >= 0 {
		return Place{}, false
	}
	f := frame(uintptr(-at.Start))
	return Place{File: f.File, Line: f.Line, SQLLine: at.End >> positionBits, SQLPosition: at.End % (1 << positionBits)}, true
}
