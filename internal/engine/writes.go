package engine

import (
	"slices"
	"strings"
	"sync"
)

// writeLog has the latest plain folders that a session or its siblings have written, any of which a cache may have read.
type writeLog struct {
	lock   sync.Mutex
	count  int
	latest [1024]string
}

// anywhere is the path that overlaps all others.
const anywhere = ""

func (w *writeLog) add(path string) {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.latest[w.count%len(w.latest)] = path
	w.count++
}

// watch returns a test of whether nothing has been written since, within or around some paths.
func (w *writeLog) watch(paths ...string) func() bool {
	w.lock.Lock()
	defer w.lock.Unlock()
	next := w.count
	return func() bool {
		w.lock.Lock()
		defer w.lock.Unlock()
		for ; next < w.count; next++ {
			written := w.latest[next%len(w.latest)]
			overlaps := func(path string) bool { return strings.HasPrefix(path, written) || strings.HasPrefix(written, path) }
			if w.count-next > len(w.latest) || slices.ContainsFunc(paths, overlaps) {
				return false
			}
		}
		return true
	}
}
