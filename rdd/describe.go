package rdd

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"
)

// callers is the top of a stack that leads into this package.
type callers [8]uintptr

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

func (r *RDD[T]) describe() string {
	operation, caller := r.made.entry()
	if named, ok := r.source.(fmt.Stringer); ok {
		operation = named.String()
	} else if operation == "" {
		operation = strings.TrimPrefix(fmt.Sprintf("%T", r.source), "*")
	}
	text := fmt.Sprintf("(%d) %s at %s:%d", r.NumPartitions(), operation, path.Base(caller.File), caller.Line)
	if name := r.Name(); name != "" {
		text += fmt.Sprintf(" %q", name)
	}
	if level := r.StorageLevel(); level != NotPersisted {
		text += " [" + string(level) + "]"
	}
	return text
}

// Lineage returns a line for r and for each RDD that it comes from: its partitions,
// operation, place in the program, name and storage level. A shuffle is marked +-.
func (r *RDD[T]) Lineage() string {
	var text strings.Builder
	shown := map[node]bool{}
	var show func(n node, mark, indent string)
	show = func(n node, mark, indent string) {
		text.WriteString(mark + n.describe())
		dependencies, err := n.dependencies()
		if err != nil {
			fmt.Fprintf(&text, ": %v", err)
		} else if shown[n] && len(dependencies) > 0 {
			text.WriteString(", as above")
			dependencies = nil
		}
		text.WriteString("\n")
		shown[n] = true
		for i, d := range dependencies {
			below := indent + "   "
			if i < len(dependencies)-1 {
				below = indent + "|  "
			}
			switch {
			case d.shuffle != nil:
				show(d.shuffle.parent, indent+"+- ", below)
			case len(dependencies) > 1:
				show(d.parent, indent+"|- ", below)
			default:
				show(d.parent, indent, indent)
			}
		}
	}
	show(r, "", "")
	return text.String()
}
