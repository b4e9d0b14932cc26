// Package storagetest holds the tests that every file system must pass.
package storagetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gosql/gosql/storage"
)

// Folder is an empty folder that a test fills.
type Folder struct {
	storage.FileSystem
	URL string
	t   *testing.T
}

// NewFolder makes a folder under root that is named for the test.
func NewFolder(t *testing.T, root string) Folder {
	t.Helper()
	files, url, err := storage.Resolve(root + "/" + strings.ReplaceAll(t.Name(), "/", "-"))
	Must(t, err)
	Must(t, files.Mkdir(t.Context(), url))
	return Folder{files, url, t}
}

// Must ends the test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Path returns the URL of a name in the folder.
func (f Folder) Path(name string) string { return f.URL + "/" + name }

func (f Folder) tryWrite(name string, content []byte) error {
	file, err := f.Create(f.t.Context(), f.Path(name))
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// Write makes a file and returns its description.
func (f Folder) Write(name string, content []byte) storage.FileInfo {
	f.t.Helper()
	Must(f.t, f.tryWrite(name, content))
	info, err := f.Stat(f.t.Context(), f.Path(name))
	Must(f.t, err)
	return info
}

// Read returns a file's content.
func (f Folder) Read(name string) []byte {
	f.t.Helper()
	info, err := f.Stat(f.t.Context(), f.Path(name))
	Must(f.t, err)
	file, err := f.Open(f.t.Context(), info)
	Must(f.t, err)
	defer file.Close()
	content, err := io.ReadAll(io.NewSectionReader(file, 0, info.Size+1))
	Must(f.t, err)
	return content
}

// WantNames checks the listing of a folder within this one. Folders end in a slash.
func (f Folder) WantNames(folder, want string) {
	f.t.Helper()
	entries, err := f.List(f.t.Context(), f.Path(folder))
	Must(f.t, err)
	var names []string
	for _, entry := range entries {
		if names = append(names, path.Base(entry.Path)); entry.IsDir {
			names[len(names)-1] += "/"
		}
	}
	if got := strings.Join(names, ","); got != want {
		f.t.Errorf("%s holds %q, want %q", f.Path(folder), got, want)
	}
}

func (f Folder) wantError(err, want error) {
	f.t.Helper()
	if !errors.Is(err, want) {
		f.t.Errorf("got %v, want %v", err, want)
	}
}

// RandomBytes returns the same n bytes every time.
func RandomBytes(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // It never fails.
	return data
}

// TestFileSystem checks the contract of storage.FileSystem in folders under root.
func TestFileSystem(t *testing.T, root string) {
	for name, test := range map[string]func(context.Context, Folder){
		"listing": listing, "absence": absence, "ranges": ranges, "replacement": replacement, "removal": removal, "publishing": publishing,
	} {
		t.Run(name, func(t *testing.T) { test(t.Context(), NewFolder(t, root)) })
	}
}

func listing(ctx context.Context, f Folder) {
	Must(f.t, f.Mkdir(ctx, f.Path("a/deep")))
	f.Write("é", nil)
	written := f.Write("a b+%20&=#.txt", []byte("x"))
	f.WantNames("", "a/,a b+%20&=#.txt,é")
	f.WantNames("a/deep", "")
	f.wantError(f.Mkdir(ctx, f.Path("a")), fs.ErrExist)
	f.wantError(f.tryWrite("é", []byte("again")), fs.ErrExist)
	if got := f.Read("é"); len(got) > 0 {
		f.t.Errorf("the empty file holds %q", got)
	}
	if matches, err := storage.ListInput(ctx, f.URL+"*/{a,b}?b*.txt"); err != nil || len(matches) != 1 || matches[0] != written {
		f.t.Errorf("a glob gave %v, %v; want %v", matches, err, written)
	}
	Must(f.t, f.Rename(ctx, written.Path, f.Path("a/moved")))
	f.WantNames("a", "deep/,moved")
	f.WantNames("", "a/,é")
}

func absence(ctx context.Context, f Folder) {
	f.Write("absent-not", nil)
	_, err := f.Stat(ctx, f.Path("absent"))
	f.wantError(err, fs.ErrNotExist)
	_, err = f.List(ctx, f.Path("absent"))
	f.wantError(err, fs.ErrNotExist)
	f.wantError(f.Rename(ctx, f.Path("absent"), f.Path("absent-not")), fs.ErrNotExist)
	Must(f.t, f.RemoveAll(ctx, f.Path("absent")))
	Must(f.t, f.RemoveEmpty(ctx, f.Path("absent")))
	f.WantNames("", "absent-not")
}

func ranges(ctx context.Context, f Folder) {
	data := RandomBytes(35 << 20) // several blocks or parts
	file, err := f.Open(ctx, f.Write("large", data))
	Must(f.t, err)
	defer file.Close()
	var readers sync.WaitGroup
	for seed := range uint64(4) {
		readers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for offset, i := 0, 0; i < 20; i++ {
				if offset += random.IntN(2) * random.IntN(100_000); i%4 == 0 || offset > len(data) {
					offset = random.IntN(len(data))
				}
				got := make([]byte, min(random.IntN(3<<20), len(data)-offset))
				if n, err := file.ReadAt(got, int64(offset)); n < len(got) || !bytes.Equal(got, data[offset:][:n]) {
					f.t.Errorf("%d bytes at %d: got %d, %v", len(got), offset, n, err)
				}
				offset += len(got)
			}
		})
	}
	readers.Wait()
	if !bytes.Equal(f.Read("large"), data) {
		f.t.Error("the whole file differs")
	}
}

func replacement(ctx context.Context, f Folder) {
	listed := f.Write("file", []byte("old"))
	open, err := f.Open(ctx, listed)
	Must(f.t, err)
	defer open.Close()
	Must(f.t, f.Rename(ctx, f.Write("other", []byte("new")).Path, listed.Path))
	var changed *storage.ChangedError
	if _, err := f.Open(ctx, listed); !errors.As(err, &changed) {
		f.t.Errorf("opening it gave %v", err)
	}
	got := make([]byte, 3)
	if _, err := open.ReadAt(got, 0); !errors.As(err, &changed) && string(got) != "old" {
		f.t.Errorf("reading it gave %q, %v", got, err)
	}
}

func removal(ctx context.Context, f Folder) {
	for _, name := range []string{"empty", "full", "fuller/inner"} {
		Must(f.t, f.Mkdir(ctx, f.Path(name)))
	}
	f.Write("full/file", nil)
	f.Write("fuller/inner/file", nil)
	Must(f.t, f.RemoveEmpty(ctx, f.Path("empty")))
	Must(f.t, f.RemoveEmpty(ctx, f.Path("full")))
	f.WantNames("", "full/,fuller/")
	Must(f.t, f.RemoveAll(ctx, f.Path("full")))
	f.WantNames("", "fuller/")
	Must(f.t, f.RemoveAll(ctx, f.Path("fuller")))
	f.WantNames("", "")
}

func publishing(ctx context.Context, f Folder) {
	var publishers sync.WaitGroup
	var winners, winner atomic.Int64
	for i := range int64(8) {
		publishers.Go(func() {
			if err := f.Publish(ctx, f.Path("record"), fmt.Append(nil, i)); err != nil {
				f.wantError(err, fs.ErrExist)
				return
			}
			winners.Add(1)
			winner.Store(i)
		})
	}
	publishers.Wait()
	if got := string(f.Read("record")); winners.Load() != 1 || got != fmt.Sprint(winner.Load()) {
		f.t.Errorf("%d succeeded, and the file holds %q", winners.Load(), got)
	}
	f.WantNames("", "record")
}
