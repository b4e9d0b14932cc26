package rdd

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/scheduler"
)

// callers is the top of a stack that leads into this package.
type callers [12]uintptr

func here() (c callers) {
	runtime.Callers(3, c[:])
	return c
}

// entry returns the function of this package that was called from outside, unless that was New, and its caller.
func (c *callers) entry() (operation string, caller runtime.Frame) {
	prefix := reflect.TypeFor[callers]().PkgPath() + "."
	for frames, more := runtime.CallersFrames(c[:]), true; more; {
		caller, more = frames.Next()
		name, ours := strings.CutPrefix(caller.Function, prefix)
		if !ours {
			break
		}
		name = strings.ReplaceAll(name, "[...]", "")
		operation = name[strings.LastIndex(name, ".")+1:]
	}
	return operation, caller
}

// place returns the file and line that called into this package.
func (c *callers) place() string {
	_, caller := c.entry()
	return fmt.Sprintf("%s:%d", caller.File, caller.Line)
}

// SetName names r in its lineage, and returns it.
func (r *RDD[T]) SetName(name string) *RDD[T] {
	r.name.Store(&name)
	return r
}

// Name returns what SetName gave.
func (r *RDD[T]) Name() string {
	if name := r.name.Load(); name != nil {
		return *name
	}
	return ""
}

func describe(n node) string {
	source, traits := n.parts()
	operation, caller := traits.made.entry()
	if named, ok := source.(fmt.Stringer); ok {
		operation = named.String()
	} else if operation == "" {
		operation = strings.TrimPrefix(fmt.Sprintf("%T", source), "*")
	}
	text := fmt.Sprintf("(%d) %s at %s:%d", n.NumPartitions(), operation, path.Base(caller.File), caller.Line)
	if name := traits.name.Load(); name != nil {
		text += fmt.Sprintf(" %q", *name)
	}
	if c := traits.cache.Load(); c != nil {
		text += " [" + string(c.level) + "]"
	}
	return text
}

// byUser is entry for a call that came from outside gosql's engine.
func (c *callers) byUser() (operation, place string) {
	module := strings.TrimSuffix(reflect.TypeFor[callers]().PkgPath(), "rdd")
	operation, caller := c.entry()
	for _, engine := range []string{"internal/exec.", "internal/engine.", "planner."} {
		if strings.HasPrefix(caller.Function, module+engine) {
			return "", ""
		}
	}
	return operation, fmt.Sprintf("%s:%d", path.Base(caller.File), caller.Line)
}

// describeStage names the steps that lead to the last RDD of a stage, each from its first input.
func describeStage(last node, asked callers) scheduler.Description {
	const mostSteps = 100
	action, place := asked.byUser()
	steps := []string{action}
	for n := last; n != nil && len(steps) < mostSteps; {
		source, traits := n.parts()
		if name := traits.name.Load(); name != nil {
			steps = append(steps, *name)
		} else if operation, _ := traits.made.byUser(); operation != steps[len(steps)-1] {
			steps = append(steps, operation)
		}
		n = nil
		if dependencies, _ := dependenciesOf(source); len(dependencies) > 0 {
			n = dependencies[0].parent
		}
	}
	slices.Reverse(steps)
	return scheduler.Description{Name: strings.Join(slices.DeleteFunc(steps, func(step string) bool { return step == "" }), " → "), Place: place}
}

// origin is an RDD that another is made of.
type origin struct {
	node
	shuffled bool
}

// originsOf looks through the RDDs of spans, which users never see.
func originsOf(n node, shuffled bool) (origins []origin, err error) {
	source, _ := n.parts()
	dependencies, err := dependenciesOf(source)
	for _, d := range dependencies {
		next := []origin{{d.parent, shuffled}}
		if d.shuffle != nil {
			next[0] = origin{d.shuffle.parent, true}
		}
		if hidden, ok := next[0].node.(*RDD[span]); ok {
			if next, err = originsOf(hidden, next[0].shuffled); err != nil {
				return nil, err
			}
		}
		origins = append(origins, next...)
	}
	return origins, err
}

// Lineage returns a line for r and for each RDD that it comes from: its partitions,
// operation, place in the program, name and storage level. A shuffle is marked +-.
func (r *RDD[T]) Lineage() string { return lineageOf(r) }

func lineageOf(last node) string {
	var text strings.Builder
	shown := map[node]bool{}
	var show func(n node, mark, indent string)
	show = func(n node, mark, indent string) {
		text.WriteString(mark + describe(n))
		origins, err := originsOf(n, false)
		if err != nil {
			fmt.Fprintf(&text, ": %v", err)
		} else if shown[n] && len(origins) > 0 {
			text.WriteString(", as above")
			origins = nil
		}
		text.WriteString("\n")
		shown[n] = true
		for i, from := range origins {
			below := indent + "   "
			if i < len(origins)-1 {
				below = indent + "|  "
			}
			switch {
			case from.shuffled:
				show(from.node, indent+"+- ", below)
			case len(origins) > 1:
				show(from.node, indent+"|- ", below)
			default:
				show(from.node, indent, indent)
			}
		}
	}
	show(last, "", "")
	return text.String()
}
