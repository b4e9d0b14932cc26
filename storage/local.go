package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"uuid"
)

// localBlockSize is what Hadoop reports for a local file, and so bounds Spark's splits.
const localBlockSize = 32 << 20

type localFileSystem struct{}

func resolveLocal(path string) (FileSystem, string, error) {
	absolute, err := filepath.Abs(path)
	return localFileSystem{}, filepath.ToSlash(absolute), err
}

// resolveFileURL takes the path as written, as Hadoop does: %20 is no space.
func resolveFileURL(url string) (FileSystem, string, error) {
	path := url[len("file:"):]
	if rest, hasHost := strings.CutPrefix(path, "//"); hasHost {
		host, rest, _ := strings.Cut(rest, "/")
		if host != "" && host != "localhost" {
			return nil, "", fmt.Errorf("%s names the host %q; a local URL begins with file:///", url, host)
		}
		path = "/" + rest
	}
	return resolveLocal(path)
}

func localInfo(path string, info fs.FileInfo) FileInfo {
	return FileInfo{
		Path: path, Size: info.Size(), ModTime: info.ModTime().UnixNano(), ID: localID(info),
		BlockSize: localBlockSize, IsDir: info.IsDir(),
	}
}

func (localFileSystem) Stat(_ context.Context, path string) (FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return FileInfo{}, err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		// A pipe reports no size, and would read as an empty file.
		return FileInfo{}, fmt.Errorf("%s is a pipe, socket or device, not a file", path)
	}
	return localInfo(path, info), nil
}

func (l localFileSystem) List(ctx context.Context, folder string) ([]FileInfo, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	infos := make([]FileInfo, 0, len(entries))
	for _, entry := range entries {
		path := join(folder, entry.Name())
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist): // Deleted meanwhile, or a broken link.
		case err != nil:
			return nil, err
		case info.IsDir() || info.Mode().IsRegular():
			infos = append(infos, localInfo(path, info))
		}
	}
	return infos, ctx.Err()
}

func (localFileSystem) Open(_ context.Context, listed FileInfo) (File, error) {
	file, err := os.Open(listed.Path)
	if err != nil {
		return nil, err
	}
	now, err := file.Stat()
	if err == nil && localInfo(listed.Path, now) != listed {
		err = &ChangedError{Path: listed.Path}
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return &localFile{File: file, listed: listed}, nil
}

type localFile struct {
	*os.File
	listed FileInfo
}

// ReadAt looks at the file after each read, since anyone may write to it while it is open.
func (f *localFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.File.ReadAt(p, offset)
	if err != nil && err != io.EOF {
		return n, err
	}
	size, modified, statErr := sizeAndTime(f.File)
	if statErr != nil {
		return 0, statErr
	}
	if size != f.listed.Size || modified != f.listed.ModTime {
		return 0, &ChangedError{Path: f.Name()}
	}
	return n, err
}

func (localFileSystem) Create(_ context.Context, path string) (io.WriteCloser, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return &localWriter{file: file}, nil
}

// localWriter has the disk work while the file is being made, which leaves its sync little to wait for.
type localWriter struct {
	file          *os.File
	size, started int64
}

func (w *localWriter) Write(p []byte) (int, error) {
	const stepBytes = 4 << 20
	n, err := w.file.Write(p)
	// The last page is left out, as it would be written twice.
	if w.size += int64(n); w.size-w.started >= stepBytes {
		end := w.size &^ (stepBytes - 1)
		startWriteBack(w.file, w.started, end-w.started)
		w.started = end
	}
	return n, err
}

func (w *localWriter) Close() error { return w.file.Close() }

func (localFileSystem) Mkdir(_ context.Context, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.Mkdir(path, 0o777)
}

func (localFileSystem) Rename(_ context.Context, from, to string) error { return os.Rename(from, to) }

func (localFileSystem) RemoveAll(_ context.Context, path string) error { return os.RemoveAll(path) }

func (localFileSystem) RemoveEmpty(_ context.Context, folder string) error {
	if err := syscall.Rmdir(folder); err != nil && !errors.Is(err, fs.ErrExist) && !isMissing(err) {
		return &fs.PathError{Op: "rmdir", Path: folder, Err: err}
	}
	return nil
}

// Publish links a finished file into place, since a rename would replace a rival's.
func (localFileSystem) Publish(_ context.Context, path string, content []byte) error {
	draft := filepath.Join(filepath.Dir(path), "."+uuid.New().String())
	file, err := os.Create(draft)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	if len(content) > 0 { // An empty file is a sign to the living, and need not outlast them.
		_, err = file.Write(content)
		err = errors.Join(err, file.Sync())
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if err := os.Link(draft, path); err != nil || len(content) == 0 {
		return err
	}
	return syncLocal(filepath.Dir(path))
}
