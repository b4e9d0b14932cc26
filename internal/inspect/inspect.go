// Package inspect reads the machine code of the functions that go to executors, for what they depend on besides their arguments.
//
// An executor runs main up to its first session, so it never sees what the driver
// assigns to a package variable later. Code that reads such a variable is refused.
// And code that may draw a random number, or the like, cannot be run again for the same result.
//
// It follows direct calls within the main module, on Linux on amd64 and arm64.
// Elsewhere it refuses nothing, and takes every function of a user for erratic.
package inspect

import (
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// Check reports whether the functions that begin at some addresses may give other results a second time.
// It refuses them if they read a variable that has changed since the snapshot, unless that is nil.
func Check(functions []uintptr, since *Snapshot) (erratic bool, err error) {
	var reads []access
	managed := map[uintptr]bool{} // such as a lazy cache, of which each process fills its own
	seen := map[uintptr]bool{}
	for todo := slices.Clone(functions); len(todo) > 0; todo = todo[1:] {
		entry := todo[0]
		if seen[entry] {
			continue
		}
		seen[entry] = true
		if !isUsers(entry) {
			erratic = erratic || !isSteady(runtime.FuncForPC(entry).Name())
			continue
		}
		b := bodyOf(entry)
		erratic, reads, todo = erratic || b.erratic, append(reads, b.reads...), append(todo, b.callees...)
		for _, address := range b.managed {
			managed[address] = true
		}
	}
	// A string, slice or interface is several words, and only the first has its address taken.
	reads = slices.DeleteFunc(reads, func(r access) bool { return managed[r.address] || managed[r.address-8] || managed[r.address-16] })
	if stale, found := since.firstChanged(reads); found {
		file, line := runtime.FuncForPC(stale.pc).FileLine(stale.pc)
		return erratic, fmt.Errorf("%s:%d: this reads a package variable that has changed since the session began, which executors would not see; "+
			"set it before GetOrCreate, or pass its value with rdd.With", file, line)
	}
	return erratic, nil
}

var (
	gosql      = strings.TrimSuffix(reflect.TypeFor[Snapshot]().PkgPath(), "/internal/inspect")
	mainModule = sync.OnceValue(func() string {
		if info, ok := debug.ReadBuildInfo(); ok {
			return info.Main.Path
		}
		return ""
	})
)

func packageOf(function string) string {
	function, _, _ = strings.Cut(function, "[")
	folder := strings.LastIndex(function, "/") + 1
	name, _, _ := strings.Cut(function[folder:], ".")
	return function[:folder] + strings.ReplaceAll(name, "%2e", ".")
}

func within(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return path == root || strings.HasPrefix(path, root+"/") })
}

// isUsers judges the innermost function at an address, as others may be inlined there.
func isUsers(pc uintptr) bool {
	f := runtime.FuncForPC(pc)
	file, _ := f.FileLine(pc)
	path := packageOf(f.Name())
	return path == "main" || strings.HasSuffix(file, "_test.go") || within(path, mainModule()) && !within(path, gosql)
}

// isSteady reports whether a library's function is known to depend only on its arguments.
func isSteady(function string) bool {
	path := packageOf(function)
	switch {
	case within(path, "runtime", "internal"):
		name := strings.ToLower(function)
		return !strings.Contains(name, "rand") && !strings.Contains(name, "iter.") && !strings.Contains(name, "iter)") && !strings.Contains(name, "mapiter") &&
			!slices.ContainsFunc([]string{"chan", "select", "newproc", "nanotime", "sync"}, func(word string) bool { return strings.Contains(name, word) })
	case path == "time":
		return !strings.Contains(strings.ToLower(function), "now") && !slices.Contains([]string{"time.Since", "time.Until", "time.runtimeNano"}, function)
	case within(path, "math/rand", "hash/maphash"):
		return false
	}
	return strings.HasPrefix(function, "type:") || within(path, gosql, "bytes", "cmp", "encoding", "errors", "fmt", "hash", "math", "net/url", "path",
		"regexp", "slices", "sort", "strconv", "strings", "unicode", "crypto/md5", "crypto/sha1", "crypto/sha256", "crypto/sha512") && path != "path/filepath"
}
