package s3

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/feature/s3/transfermanager"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/encoding/httpbinding"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/storage"
)

const (
	// An object has at most 10,000 parts, so this allows files of 156 GiB.
	partSize = 16 << 20
	// maxCopy is the largest object that S3 copies in one request.
	maxCopy = 5 << 30
)

// ifAbsent is the condition that no object has the key.
var ifAbsent = new("*")

func existsIfRefused(err error) error {
	if status(err) == http.StatusPreconditionFailed {
		return fs.ErrExist
	}
	return err
}

// upload leaves no object, and no parts, if it fails.
func (o object) upload(ctx context.Context, body io.Reader, condition *string) error {
	uploader := transfermanager.New(o.client, func(options *transfermanager.Options) {
		options.PartSizeBytes, options.MultipartUploadThreshold, options.Concurrency = partSize, partSize, 2
		options.FailTimeout = time.Minute
		options.RequestChecksumCalculation = o.client.Options().RequestChecksumCalculation
	})
	_, err := uploader.UploadObject(ctx, &transfermanager.UploadObjectInput{Bucket: &o.bucket, Key: &o.key, Body: body, IfNoneMatch: condition})
	return existsIfRefused(err)
}

// Create reports a file that exists only at Close.
func (f *fileSystem) Create(ctx context.Context, url string) (io.WriteCloser, error) {
	body, pipe := io.Pipe()
	w := &writer{PipeWriter: pipe}
	w.uploading.Go(func() {
		defer context.AfterFunc(ctx, func() { pipe.CloseWithError(ctx.Err()) })()
		w.err = f.do(ctx, "write", url, func(o object) error { return o.upload(ctx, body, ifAbsent) })
		body.CloseWithError(w.err)
	})
	return w, nil
}

type writer struct {
	*io.PipeWriter
	uploading sync.WaitGroup
	err       error
}

func (w *writer) Write(p []byte) (int, error) {
	n, err := w.PipeWriter.Write(p)
	if err != nil {
		w.uploading.Wait()
		err = cmp.Or(w.err, err)
	}
	return n, err
}

func (w *writer) Close() error {
	w.PipeWriter.Close()
	w.uploading.Wait()
	return w.err
}

// putIfAbsent marks its object, because a request whose answer is lost is sent again, and then finds its own work.
func (o object) putIfAbsent(ctx context.Context, data []byte) error {
	const markKey, maxConflicts = "gosql-write", 10
	mark := rand.Text()
	for conflicts := 1; ; conflicts++ {
		_, err := o.client.PutObject(ctx, &s3.PutObjectInput{
			Bucket: &o.bucket, Key: &o.key, Body: bytes.NewReader(data), IfNoneMatch: ifAbsent, Metadata: map[string]string{markKey: mark},
		})
		if err == nil {
			return nil
		}
		if status(err) == http.StatusConflict && conflicts < maxConflicts { // Another write of the key is under way.
			time.Sleep(time.Duration(conflicts) * 50 * time.Millisecond)
			continue
		}
		head, headErr := o.client.HeadObject(context.WithoutCancel(ctx), &s3.HeadObjectInput{Bucket: &o.bucket, Key: &o.key})
		if headErr == nil && head.Metadata[markKey] == mark {
			return nil
		}
		return existsIfRefused(err)
	}
}

func (f *fileSystem) Publish(ctx context.Context, url string, content []byte) error {
	return f.do(ctx, "publish", url, func(o object) error { return o.putIfAbsent(ctx, content) })
}

func (f *fileSystem) Mkdir(ctx context.Context, url string) error {
	if _, err := f.Stat(ctx, url); err == nil {
		return &fs.PathError{Op: "mkdir", Path: url, Err: fs.ErrExist}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return f.do(ctx, "mkdir", url, func(o object) error {
		o.key = o.prefix()
		return o.putIfAbsent(ctx, nil)
	})
}

// Rename copies and then deletes. The target appears whole or not at all.
func (f *fileSystem) Rename(ctx context.Context, from, to string) error {
	source, err := f.Stat(ctx, from)
	switch {
	case err != nil || f.key(from) == f.key(to):
		return err
	case source.IsDir:
		return sqlerr.Unsupported("renaming a folder on S3, such as %s", from)
	}
	if err := f.do(ctx, "copy to", to, func(target object) error { return f.copy(ctx, source, target) }); err != nil {
		// Servers differ in how they say that someone else has just moved the source.
		if _, statErr := f.Stat(ctx, from); errors.Is(statErr, fs.ErrNotExist) {
			return statErr
		}
		return err
	}
	return f.do(ctx, "remove", from, func(o object) error { return o.delete(ctx) })
}

func (f *fileSystem) copy(ctx context.Context, source storage.FileInfo, target object) error {
	if source.Size <= maxCopy {
		_, err := target.client.CopyObject(ctx, &s3.CopyObjectInput{
			Bucket: &target.bucket, Key: &target.key, CopySource: new(httpbinding.EscapePath(target.bucket+"/"+f.key(source.Path), false)),
		})
		return err
	}
	file, err := f.Open(ctx, source)
	if err != nil {
		return err
	}
	defer file.Close()
	return target.upload(ctx, io.NewSectionReader(file, 0, source.Size), nil)
}
