//go:build unix

package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage"
)

// faults fails one of the I/O calls that follow arm.
var faults faultPlan

type faultPlan struct {
	left atomic.Int64
	late atomic.Bool // the call takes effect all the same
}

func (p *faultPlan) arm(call int, late bool) {
	p.late.Store(late)
	p.left.Store(int64(call))
}

// disarm reports whether the call came.
func (p *faultPlan) disarm() bool { return p.left.Swap(0) <= 0 }

func (p *faultPlan) call(path string, do func() error) error {
	if p.left.Add(-1) != 0 {
		return do()
	}
	if p.late.Load() {
		_ = do()
	}
	return &fs.PathError{Op: "use", Path: path, Err: syscall.ENOSPC}
}

// faultyDisk is the local file system under the scheme "faulty", with faults.
type faultyDisk struct {
	storage.Mount
	local storage.FileSystem
}

const faultyRoot = "faulty://disk"

var openFiles atomic.Int64

func init() {
	storage.RegisterScheme("faulty", func(m storage.Mount) (storage.FileSystem, error) {
		local, _, err := storage.Resolve("/")
		return faultyDisk{m, local}, err
	})
	memory.Fault = func() error { return faults.call("scratch", func() error { return nil }) }
}

func (d faultyDisk) Stat(ctx context.Context, path string) (info storage.FileInfo, err error) {
	err = faults.call(path, func() (err error) { info, err = d.local.Stat(ctx, d.Within(path)); return err })
	info.Path = path
	return info, err
}

func (d faultyDisk) List(ctx context.Context, path string) (entries []storage.FileInfo, err error) {
	if err = faults.call(path, func() (err error) { entries, err = d.local.List(ctx, d.Within(path)); return err }); err != nil {
		return nil, err
	}
	for i := range entries {
		entries[i].Path = d.URL(entries[i].Path)
	}
	return entries, nil
}

func (d faultyDisk) Open(ctx context.Context, info storage.FileInfo) (storage.File, error) {
	file := &faultyFile{path: info.Path}
	info.Path = d.Within(info.Path)
	return file.opened(func() (io.Closer, error) { return d.local.Open(ctx, info) })
}

func (d faultyDisk) Create(ctx context.Context, path string) (io.WriteCloser, error) {
	return (&faultyFile{path: path}).opened(func() (io.Closer, error) { return d.local.Create(ctx, d.Within(path)) })
}

func (d faultyDisk) Mkdir(ctx context.Context, path string) error {
	return faults.call(path, func() error { return d.local.Mkdir(ctx, d.Within(path)) })
}

func (d faultyDisk) Rename(ctx context.Context, from, to string) error {
	return faults.call(from, func() error { return d.local.Rename(ctx, d.Within(from), d.Within(to)) })
}

func (d faultyDisk) RemoveAll(ctx context.Context, path string) error {
	return faults.call(path, func() error { return d.local.RemoveAll(ctx, d.Within(path)) })
}

func (d faultyDisk) RemoveEmpty(ctx context.Context, path string) error {
	return faults.call(path, func() error { return d.local.RemoveEmpty(ctx, d.Within(path)) })
}

func (d faultyDisk) Publish(ctx context.Context, path string, content []byte) error {
	return faults.call(path, func() error { return d.local.Publish(ctx, d.Within(path), content) })
}

type faultyFile struct {
	path string
	file io.Closer
}

func (f *faultyFile) opened(open func() (io.Closer, error)) (_ interface {
	storage.File
	io.Writer
}, err error,
) {
	if err = faults.call(f.path, func() error { return nil }); err == nil {
		f.file, err = open()
	}
	if err != nil {
		return nil, err
	}
	openFiles.Add(1)
	return f, nil
}

func (f *faultyFile) ReadAt(p []byte, offset int64) (n int, err error) {
	if err = faults.call(f.path, func() error { return nil }); err != nil {
		return 0, err
	}
	return f.file.(io.ReaderAt).ReadAt(p, offset)
}

func (f *faultyFile) Write(p []byte) (n int, err error) {
	err = faults.call(f.path, func() (err error) { n, err = f.file.(io.Writer).Write(p); return err })
	return n, err
}

func (f *faultyFile) Close() error {
	err := f.file.Close()
	if !errors.Is(err, fs.ErrClosed) {
		openFiles.Add(-1)
	}
	return faults.call(f.path, func() error { return err })
}

// attempt returns the values of a statement's last row.
func attempt(ctx context.Context, e *engine.Engine, text string) (last string, _ error) {
	statement, _, err := e.Parse(text)
	if err != nil {
		return "", err
	}
	relation, err := e.Execute(ctx, statement)
	if err != nil {
		return "", err
	}
	query, err := e.Analyze(ctx, relation)
	if err != nil {
		return "", err
	}
	err = query.Run(ctx, func(batch *vector.Batch) error {
		last = strings.TrimSpace(string(appendRow(nil, query, batch, batch.Len-1)))
		return nil
	})
	return last, err
}

// atEachCall runs a step with a fault at its first I/O call, then at its second, and so on.
// Past the first hundred, it strides by seeded steps.
func atEachCall(t *testing.T, prepare func(), step func() error, check func(call int, err error)) {
	if testing.Short() {
		t.Skip("it runs each statement some hundred times")
	}
	random, failures := rand.New(rand.NewPCG(7, 7)), 0
	for call, reached := 1, true; reached; call += 1 + random.IntN(call/100*call/10+1) {
		prepare()
		faults.arm(call, random.IntN(2) == 0)
		err := step()
		if reached = faults.disarm(); err != nil {
			failures++
			if !reached || !strings.Contains(err.Error(), syscall.ENOSPC.Error()) {
				t.Fatalf("a fault at call %d gives an error that does not name it: %v", call, err)
			}
		}
		if check(call, err); openFiles.Load() != 0 {
			t.Fatalf("a fault at call %d leaves %d files open", call, openFiles.Swap(0))
		}
	}
	if failures == 0 {
		t.Error("no fault had any effect")
	}
}

func TestAWriteWithAFaultLeavesTheOldRowsOrTheNew(t *testing.T) {
	for name, w := range writes {
		t.Run(name, func(t *testing.T) {
			var e *engine.Engine
			atEachCall(t, func() {
				e = newEngineIn(t, faultyRoot+t.TempDir())
				run(t, e, w.setup)
			}, func() error {
				_, err := attempt(t.Context(), e, w.statement)
				return err
			}, func(call int, err error) {
				got := strings.TrimSpace(run(t, e, total+w.source))
				mayHaveLanded := err == nil || strings.Contains(err.Error(), "committed")
				if right := got == w.after && mayHaveLanded || got == w.before && err != nil; !right {
					t.Fatalf("after a fault at call %d (%v), the sum is %s", call, err, got)
				}
			})
		})
	}
}

const someRows = "SELECT id AS n, concat('a text of some length ', id % 997) AS s FROM range(20000)"

// writeFormats returns, for each format, a folder with someRows, and a query that sums them up.
func writeFormats(t *testing.T, e *engine.Engine, root string) (queries map[string]string) {
	queries = map[string]string{}
	for i, format := range []string{"parquet", "arrow", "json", "csv", "csv OPTIONS (compression 'gzip')"} {
		path, kind := fmt.Sprint(root, "/", i), strings.Fields(format)[0]
		run(t, e, fmt.Sprintf("INSERT OVERWRITE DIRECTORY '%s' USING %s %s", path, format, someRows))
		queries[path] = fmt.Sprintf("SELECT count(*), sum(hash(*)) FROM %s.`%s`", kind, path)
	}
	return queries
}

func TestAQueryWithAFaultFailsOrIsRight(t *testing.T) {
	e, budget := newSmallEngine(t, "256k")
	queries := writeFormats(t, e, faultyRoot+t.TempDir())
	run(t, e, "CREATE TEMP VIEW v AS "+someRows)
	maps.Copy(queries, map[string]string{
		"sort":        "SELECT * FROM v ORDER BY s, n",
		"aggregation": "SELECT count(*), sum(c) FROM (SELECT count(*) c FROM v GROUP BY s, n)",
		"median":      "SELECT median(n) FROM v",
		"join":        "SELECT count(*), max(b.s) FROM v a JOIN v b ON a.n = b.n + 1",
		"window":      "SELECT max(c) FROM (SELECT count(s) OVER (ORDER BY n) c FROM v)",
	})
	for name, query := range queries {
		want, err := attempt(t.Context(), e, query)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		atEachCall(t, func() {}, func() (err error) {
			got, err = attempt(t.Context(), e, query)
			return err
		}, func(call int, err error) {
			if err == nil && got != want {
				t.Fatalf("%s: a fault at call %d gives %s, want %s", query, call, got, want)
			}
			if err != nil && !strings.Contains(err.Error(), name) && !strings.Contains(err.Error(), "spill") {
				t.Fatalf("%s: a fault at call %d does not name the file: %v", query, call, err)
			}
		})
	}
	eventually(t, "reserved bytes", 0, budget.Used)
}

func TestAFileThatChangesUnderAQueryIsNamed(t *testing.T) {
	e := newEngine(t)
	for name, change := range map[string]func(path string, size int64) error{
		"cut":     func(path string, size int64) error { return os.Truncate(path, size/2) },
		"grown":   func(path string, size int64) error { return os.Truncate(path, size+1) },
		"removed": func(path string, _ int64) error { return os.Remove(path) },
	} {
		for folder, text := range writeFormats(t, e, t.TempDir()) {
			relation, err := execute(t, e, text)
			if err != nil {
				t.Fatal(err)
			}
			query, err := e.Analyze(t.Context(), relation)
			files, _ := filepath.Glob(folder + "/part-*")
			info, statErr := os.Stat(files[0])
			if err = errors.Join(err, statErr, change(files[0], info.Size())); err != nil {
				t.Fatal(err)
			}
			err = query.Run(t.Context(), func(*vector.Batch) error { return errors.New("it gave rows") })
			if err == nil || !strings.Contains(err.Error(), files[0]) {
				t.Errorf("a query of a %s file gives %v", name, err)
			}
			// Plain text has no end mark by which to tell that it was cut earlier.
			if _, err := attempt(t.Context(), e, text); name == "cut" && !strings.HasSuffix(files[0], "csv") && !strings.HasSuffix(files[0], "json") {
				if err == nil || !strings.Contains(err.Error(), files[0]) {
					t.Errorf("a new query of the cut file %s gives %v", files[0], err)
				}
			}
		}
	}
}
