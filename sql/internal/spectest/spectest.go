// Package spectest prints unresolved plans and runs data-driven cases, for the dialects' tests.
package spectest

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// Run runs the cases in a directory. Each line of a case is one input, which
// parse reads as the case's command says, and gives one line of output.
func Run(t *testing.T, directory string, parse func(c *datadriven.TestData, text string) (any, error)) {
	datadriven.Walk(t, directory, func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(_ *testing.T, c *datadriven.TestData) string {
			var output strings.Builder
			for text := range strings.SplitSeq(c.Input, "\n") {
				node, err := parse(c, text)
				switch e, ok := errors.AsType[*sqlerr.Error](err); {
				case ok && e.At.End > 0:
					fmt.Fprintf(&output, "%v «%s»\n", err, text[e.At.Start:e.At.End])
				case err != nil:
					fmt.Fprintln(&output, err)
				default:
					fmt.Fprintln(&output, Format(node))
				}
			}
			return output.String()
		})
	})
}

// Fuzz checks that parse gives a plan or a well-placed *sqlerr.Error, starting from the lines of a directory's cases.
func Fuzz(f *testing.F, directory string, parse func(text string) (spec.Statement, error)) {
	files, err := os.ReadDir(directory)
	if err != nil {
		f.Fatal(err)
	}
	for _, file := range files {
		cases, err := os.ReadFile(directory + "/" + file.Name())
		if err != nil {
			f.Fatal(err)
		}
		for c := range strings.SplitSeq(string(cases), "\n\n") {
			input, _, _ := strings.Cut(c, "\n----")
			for line := range strings.SplitSeq(input, "\n") {
				f.Add(line)
				f.Add("SELECT " + line)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		statement, err := parse(text)
		e, ok := errors.AsType[*sqlerr.Error](err)
		switch {
		case err == nil && statement == nil:
			t.Errorf("%q gives neither a statement nor an error", text)
		case err != nil && (!ok || e.At.Start < 0 || e.At.Start > e.At.End || e.At.End > len(text)):
			t.Errorf("%q gives %#v", text, err)
		}
	})
}

// Format prints a node on one line, without spans or zero fields.
func Format(node any) string {
	switch n := node.(type) {
	case *spec.Column:
		return strings.Join(n.Name, ".")
	case *spec.Query:
		return Format(n.Relation)
	case *spec.Table:
		return strings.Join(n.Name, ".")
	case *spec.Literal:
		switch {
		case n.Type.IsFloating():
			return fmt.Sprintf("%v:%s", n.Float, n.Type)
		case n.Text != "":
			return fmt.Sprintf("%q:%s", n.Text, n.Type)
		}
		return fmt.Sprintf("%d:%s", n.Int, n.Type)
	case *spec.Call:
		if !n.Distinct && n.Filter == nil && !n.IgnoreNulls {
			return n.Name + "(" + strings.Trim(Format(n.Args), "[]") + ")"
		}
	case spec.Name:
		return Format([]string(n))
	case spec.JoinKind:
		return [...]string{"inner", "left", "right", "full", "semi", "anti"}[n]
	case spec.SetKind:
		return [...]string{"union", "intersect", "except"}[n]
	case spec.SubqueryKind:
		return [...]string{"scalar", "exists", "in", "any"}[n]
	case fmt.Stringer:
		return n.String()
	}
	var parts []string
	switch v := reflect.Indirect(reflect.ValueOf(node)); v.Kind() {
	case reflect.Slice:
		for _, element := range v.Seq2() {
			parts = append(parts, Format(element.Interface()))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Name != "Node" && !value.IsZero() {
				parts = append(parts, field.Name+"="+Format(value.Interface()))
			}
		}
		return v.Type().Name() + "{" + strings.Join(parts, " ") + "}"
	}
	return fmt.Sprint(node)
}
