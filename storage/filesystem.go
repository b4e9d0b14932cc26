// Package storage finds, reads and writes files, by Spark's rules.
//
// A path is a URL or a local path; its scheme chooses the FileSystem. The
// driver lists files into FileInfo values, which are plain data, and tasks
// open them. A file that changed in between is an error, never a short read.
package storage

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
)

// FileInfo describes a file or folder as it was when listed. It is plain, comparable data.
type FileInfo struct {
	Path      string // absolute, with slashes, and with a scheme unless local
	Size      int64
	ModTime   int64  // in nanoseconds since 1970
	ID        string // differs for a file put in this one's place: an inode, file id or ETag
	BlockSize int64
	IsDir     bool
}

// File is an open file. Many goroutines may call ReadAt at once.
type File interface {
	io.ReaderAt
	io.Closer
}

// FileSystem is one store of files. Paths are as Resolve returns them, and a
// missing one gives an error that matches fs.ErrNotExist.
type FileSystem interface {
	Stat(ctx context.Context, path string) (FileInfo, error)
	// List returns the entries of a folder, sorted by name.
	List(ctx context.Context, folder string) ([]FileInfo, error)
	// Open fails with a *ChangedError if the file is no longer the one described.
	Open(ctx context.Context, info FileInfo) (File, error)
	// Create makes a new file in an existing folder. It is whole only once Close succeeds.
	Create(ctx context.Context, path string) (io.WriteCloser, error)
	// Mkdir makes a folder and its parents. If path exists, the error matches fs.ErrExist.
	Mkdir(ctx context.Context, path string) error
	// Rename moves a file, replacing any file at the target.
	Rename(ctx context.Context, from, to string) error
	// RemoveAll deletes a file or a folder with its content. A missing path is no error.
	RemoveAll(ctx context.Context, path string) error
	// RemoveEmpty deletes a folder only if nothing is in it at that instant. A full or missing one is no error.
	RemoveEmpty(ctx context.Context, folder string) error
	// Publish makes a small file appear whole, or not at all, in an existing folder. Of all who
	// publish one path exactly one succeeds, and the others' errors match fs.ErrExist.
	Publish(ctx context.Context, path string, content []byte) error
}

// ChangedError reports a file that was written to or replaced after it was listed.
type ChangedError struct{ Path string }

func (e *ChangedError) Error() string {
	return fmt.Sprintf("the file %s changed after it was listed; read it anew", e.Path)
}

// schemeOf returns "" for a local path, also one with a drive letter or a colon in a name.
func schemeOf(path string) string {
	scheme, _, found := strings.Cut(path, ":/")
	if !found || len(scheme) < 2 || strings.ContainsAny(scheme, `/\`) {
		return ""
	}
	return scheme
}

// Resolve returns the file system of a URL or local path, and the path in the form of FileInfo.Path.
func Resolve(path string) (FileSystem, string, error) {
	if path == "" {
		return nil, "", sqlerr.New("INVALID_EMPTY_LOCATION", "The path is empty.")
	}
	switch strings.ToLower(schemeOf(path)) {
	case "":
		return resolveLocal(path)
	case "file":
		return resolveFileURL(path)
	default:
		return resolveRemote(path)
	}
}

// Open opens a listed file, or fails with a *ChangedError.
func Open(ctx context.Context, info FileInfo) (File, error) {
	files, _, err := Resolve(info.Path)
	if err != nil {
		return nil, err
	}
	return files.Open(ctx, info)
}

// join is path.Join for URLs, whose double slash must stay.
func join(folder, name string) string { return strings.TrimSuffix(folder, "/") + "/" + name }
