package hdfs

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/colinmarc/hdfs/v2"

	"github.com/gosql/gosql/internal/hadooprpc"
)

// writeDefaults is what the client's configuration says of new files. Zero leaves it to the NameNode.
type writeDefaults struct {
	replication int
	blockSize   int64
	umask       fs.FileMode
}

func newWriteDefaults(conf map[string]string) (d writeDefaults, err error) {
	number := func(key, otherwise string, base int) int64 {
		text, shift := strings.ToLower(cmp.Or(conf[key], otherwise)), 0
		if unit := strings.IndexByte("kmg", text[len(text)-1]); unit >= 0 {
			text, shift = text[:len(text)-1], 10*(unit+1)
		}
		n, parseErr := strconv.ParseUint(text, base, 63-shift)
		if parseErr != nil {
			err = fmt.Errorf("%s is %q, which is no number", key, conf[key])
		}
		return int64(n) << shift
	}
	d.replication, d.blockSize = int(number("dfs.replication", "0", 10)), number("dfs.blocksize", "0", 10)
	d.umask = fs.FileMode(number("fs.permissions.umask-mode", "022", 8))
	return d, err
}

func (f *fileSystem) Create(ctx context.Context, url string) (io.WriteCloser, error) {
	w := &writer{ctx: ctx, files: f, url: url}
	options := hdfs.CreateOptions{Replication: f.defaults.replication, BlockSize: f.defaults.blockSize, Perm: 0o666 &^ f.defaults.umask}
	err := f.do(ctx, "create", url, func(client *hdfs.Client, name string) (err error) {
		w.file, err = client.CreateWithOptions(name, options)
		return err
	})
	if err != nil {
		return nil, err
	}
	return w, nil
}

// writer keeps its first error, after which the library's Close could succeed on a short file.
type writer struct {
	ctx   context.Context
	files *fileSystem
	url   string
	file  *hdfs.FileWriter // nil once closed
	err   error
}

func (w *writer) Write(p []byte) (n int, err error) {
	if w.file == nil {
		return 0, failed("write", w.url, fs.ErrClosed)
	}
	if w.err = cmp.Or(w.err, w.ctx.Err()); w.err == nil && len(p) > 0 { // An empty write would begin a block.
		n, w.err = w.file.Write(p)
	}
	return n, failed("write", w.url, w.err)
}

// Close removes a file that is not whole.
func (w *writer) Close() error {
	if file := w.file; file != nil {
		w.file = nil
		if w.err = cmp.Or(w.err, w.ctx.Err()); w.err == nil {
			w.err = retry(w.ctx, file.Close) // It fails until the last block has its replicas.
		}
		if w.err != nil { // The first error is the one to report.
			_ = file.Abandon()
			_ = w.files.RemoveAll(context.WithoutCancel(w.ctx), w.url)
		}
	}
	return failed("write", w.url, w.err)
}

// Publish writes a hidden file, and renames it on the condition that the target is absent, which the library cannot do.
func (f *fileSystem) Publish(ctx context.Context, url string, content []byte) error {
	folder, name := path.Split(url)
	hidden := folder + "." + name + "." + rand.Text()
	file, err := f.Create(ctx, hidden)
	if err != nil {
		return err
	}
	_, _ = file.Write(content) // Close reports its error.
	if err := file.Close(); err != nil {
		return err
	}
	err = f.move(ctx, hidden, url, func(_ *hdfs.Client, from string) error {
		const overwrite = 3
		// A cancelled call could still take effect after its outcome was looked for.
		_, err := f.ask(context.WithoutCancel(ctx), "rename2", hadooprpc.Message{}.With(1, from).With(2, f.Within(url)).WithNumber(overwrite, 0))
		if hadooprpc.IsException(err, "FileAlreadyExistsException") {
			return fs.ErrExist
		}
		return err
	})
	if err != nil {
		_ = f.RemoveAll(context.WithoutCancel(ctx), hidden) // No reader sees it.
	}
	return err
}
