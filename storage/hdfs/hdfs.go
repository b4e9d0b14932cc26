// Package hdfs makes hdfs:// URLs work in package storage, once it is imported.
//
// It adds to the client library what a job needs: calls outlast a failover, a read
// is never short or of another file, and a failed write cannot be closed as whole.
package hdfs

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/colinmarc/hdfs/v2"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/internal/streamed"
)

func init() { storage.RegisterScheme("hdfs", mount) }

type fileSystem struct {
	storage.Mount
	*cluster
	defaults writeDefaults
	blocks   blockCache
}

func mount(m storage.Mount) (storage.FileSystem, error) {
	c, err := newCluster(m)
	if err != nil {
		return nil, err
	}
	defaults, err := newWriteDefaults(m.Conf)
	if err != nil {
		return nil, err
	}
	return &fileSystem{Mount: m, cluster: c, defaults: defaults}, nil
}

// do runs an operation on the path of a URL, and names the URL in any error.
func (f *fileSystem) do(ctx context.Context, verb, url string, operation func(client *hdfs.Client, name string) error) error {
	return failed(verb, url, f.call(ctx, func(client *hdfs.Client) error { return operation(client, f.Within(url)) }))
}

func failed(verb, url string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, hdfs.ErrErasureCoded):
		return sqlerr.Unsupported("erasure coding, as in %s", url)
	}
	return &fs.PathError{Op: verb, Path: url, Err: err}
}

func (f *fileSystem) describe(name string, info os.FileInfo) storage.FileInfo {
	status := info.Sys().(*hdfs.FileStatus)
	return storage.FileInfo{
		Path: f.URL(name), Size: info.Size(), ModTime: info.ModTime().UnixNano(), IsDir: info.IsDir(),
		ID: strconv.FormatUint(status.GetFileId(), 10), BlockSize: int64(status.GetBlocksize()),
	}
}

func (f *fileSystem) Stat(ctx context.Context, url string) (described storage.FileInfo, err error) {
	err = f.do(ctx, "stat", url, func(client *hdfs.Client, name string) error {
		info, err := client.Stat(name)
		if err == nil {
			described = f.describe(name, info)
		}
		return err
	})
	return described, err
}

func (f *fileSystem) List(ctx context.Context, folder string) (listed []storage.FileInfo, err error) {
	err = f.do(ctx, "list", folder, func(client *hdfs.Client, name string) error {
		dir, err := client.Open(name)
		if err != nil {
			return err
		}
		defer dir.Close()
		if !dir.Stat().IsDir() {
			return syscall.ENOTDIR
		}
		entries, err := dir.Readdir(0)
		listed = nil
		for _, entry := range entries {
			listed = append(listed, f.describe(path.Join(name, entry.Name()), entry))
		}
		return err
	})
	// The NameNode compares signed bytes.
	slices.SortFunc(listed, func(a, b storage.FileInfo) int { return strings.Compare(a.Path, b.Path) })
	return listed, err
}

func (f *fileSystem) Open(ctx context.Context, listed storage.FileInfo) (storage.File, error) {
	if err := f.checkUnchanged(ctx, listed); err != nil {
		return nil, err
	}
	return streamed.New(ctx, listed.Path, listed.Size, func(offset, _ int64) (io.ReadCloser, error) {
		var reader *hdfs.FileReader
		err := f.do(ctx, "open", listed.Path, func(client *hdfs.Client, name string) (err error) {
			// A file that has become too short for the offset fails the check below.
			if reader, err = client.Open(name); err == nil {
				_, err = reader.Seek(min(offset, reader.Stat().Size()), io.SeekStart)
			}
			return err
		})
		if err == nil { // The seek found the blocks by path, so only now is it known whose they are.
			err = f.checkUnchanged(ctx, listed)
		}
		return reader, err
	}), nil
}

func (f *fileSystem) checkUnchanged(ctx context.Context, listed storage.FileInfo) error {
	now, err := f.Stat(ctx, listed.Path)
	if err == nil && now != listed {
		return &storage.ChangedError{Path: listed.Path}
	}
	return err
}

func (f *fileSystem) Mkdir(ctx context.Context, url string) error {
	return f.do(ctx, "mkdir", url, func(client *hdfs.Client, name string) error {
		if _, err := client.Stat(name); err == nil {
			return fs.ErrExist
		}
		return client.MkdirAll(name, 0o777&^f.defaults.umask)
	})
}

// MkdirPrivate makes a new folder, at an hdfs:// URL, that only its owner may enter.
func MkdirPrivate(ctx context.Context, url string) error {
	files, url, err := storage.Resolve(url)
	if err == nil {
		err = files.Mkdir(ctx, url)
	}
	if err != nil {
		return err
	}
	return files.(*fileSystem).do(ctx, "chmod", url, func(client *hdfs.Client, name string) error { return client.Chmod(name, 0o700) })
}

func (f *fileSystem) Rename(ctx context.Context, from, to string) error {
	return f.move(ctx, from, to, func(client *hdfs.Client, name string) error { return client.Rename(name, f.Within(to)) })
}

// move looks at the target after a failure, as an attempt whose answer was lost may have succeeded.
func (f *fileSystem) move(ctx context.Context, from, to string, rename func(client *hdfs.Client, name string) error) error {
	source, err := f.Stat(ctx, from)
	if err != nil {
		return err
	}
	if err = f.do(ctx, "rename", from, rename); err != nil {
		if target, statErr := f.Stat(context.WithoutCancel(ctx), to); statErr == nil && target.ID == source.ID {
			return nil
		}
	}
	return err
}

func (f *fileSystem) RemoveAll(ctx context.Context, url string) error {
	return f.do(ctx, "remove", url, (*hdfs.Client).RemoveAll)
}

func (f *fileSystem) RemoveEmpty(ctx context.Context, folder string) error {
	return f.do(ctx, "remove", folder, func(client *hdfs.Client, name string) error {
		info, err := client.Stat(name)
		if err == nil && info.IsDir() {
			err = client.Remove(name)
		}
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTEMPTY) {
			return nil
		}
		return err
	})
}
