// Package s3 makes s3:// and s3a:// URLs work in package storage, once it is imported.
//
// A folder is a prefix that ends in a slash. It exists while any key begins with it, and
// Mkdir leaves an empty object of that name, as Hadoop does. Reads are tied to the
// listed ETag, and a new object is written on the condition that there is none.
package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/internal/streamed"
)

// blockSize is what Hadoop reports for an object, and so bounds Spark's splits.
const blockSize = 32 << 20

func init() {
	storage.RegisterScheme("s3", mount)
	storage.RegisterScheme("s3a", mount)
}

type fileSystem struct {
	storage.Mount

	mu     sync.Mutex
	client *s3.Client // or nil before the first call
}

func mount(m storage.Mount) (storage.FileSystem, error) {
	return &fileSystem{Mount: m}, settings(m).check()
}

func (f *fileSystem) connect(ctx context.Context) (*s3.Client, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.client == nil {
		client, err := settings(f.Mount).newClient(ctx)
		if err != nil {
			return nil, err
		}
		f.client = client
	}
	return f.client, nil
}

// object is a key of the bucket, or with "" its root.
type object struct {
	client      *s3.Client
	bucket, key string
}

func (f *fileSystem) key(url string) string { return f.Within(url)[1:] }

// do runs an operation on the key of a URL, and names the URL in any error.
func (f *fileSystem) do(ctx context.Context, verb, url string, operation func(object) error) error {
	client, err := f.connect(ctx)
	if err == nil {
		err = operation(object{client, f.Authority, f.key(url)})
	}
	switch status(err) {
	case http.StatusNotFound:
		err = fmt.Errorf("%w: %w", fs.ErrNotExist, err)
	case http.StatusForbidden:
		err = fmt.Errorf("%w: %w", fs.ErrPermission, err)
	}
	if err != nil {
		return &fs.PathError{Op: verb, Path: url, Err: err}
	}
	return nil
}

// status returns the HTTP status of a refusal, or 0.
func status(err error) int {
	if refusal, ok := errors.AsType[interface {
		error
		HTTPStatusCode() int
	}](err); ok {
		return refusal.HTTPStatusCode()
	}
	return 0
}

func (o object) prefix() string { return strings.TrimPrefix(o.key+"/", "/") }

// pages lists what lies under the folder: all of it, or with the delimiter "/" one level.
func (o object) pages(ctx context.Context, delimiter *string) iter.Seq2[*s3.ListObjectsV2Output, error] {
	return func(yield func(*s3.ListObjectsV2Output, error) bool) {
		pages := s3.NewListObjectsV2Paginator(o.client, &s3.ListObjectsV2Input{Bucket: &o.bucket, Prefix: new(o.prefix()), Delimiter: delimiter})
		for pages.HasMorePages() && yield(pages.NextPage(ctx)) {
		}
	}
}

func (f *fileSystem) describe(key string, size *int64, modified *time.Time, etag *string) storage.FileInfo {
	return storage.FileInfo{
		Path: f.URL("/" + key), Size: aws.ToInt64(size), ID: aws.ToString(etag), BlockSize: blockSize,
		ModTime: aws.ToTime(modified).Truncate(time.Second).UnixNano(), // Only a listing has milliseconds.
	}
}

func (f *fileSystem) describeFolder(key string) storage.FileInfo {
	return storage.FileInfo{Path: f.URL("/" + strings.TrimSuffix(key, "/")), IsDir: true}
}

func (f *fileSystem) Stat(ctx context.Context, url string) (info storage.FileInfo, err error) {
	err = f.do(ctx, "stat", url, func(o object) error {
		if o.key != "" {
			head, err := o.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &o.bucket, Key: &o.key})
			if err != nil && status(err) != http.StatusNotFound {
				return err
			}
			// Some servers answer for a folder as if it were an empty object.
			if err == nil && (aws.ToInt64(head.ContentLength) > 0 || !strings.Contains(aws.ToString(head.ContentType), "directory")) {
				info = f.describe(o.key, head.ContentLength, head.LastModified, head.ETag)
				return nil
			}
		}
		under, err := o.client.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &o.bucket, Prefix: new(o.prefix()), Delimiter: new("/"), MaxKeys: new(int32(2))})
		if err == nil && o.key != "" && len(under.Contents)+len(under.CommonPrefixes) == 0 {
			return fs.ErrNotExist
		}
		info = f.describeFolder(o.key)
		return err
	})
	return info, err
}

func (f *fileSystem) List(ctx context.Context, folder string) (listed []storage.FileInfo, err error) {
	err = f.do(ctx, "list", folder, func(o object) error {
		exists := o.key == ""
		for page, err := range o.pages(ctx, new("/")) {
			if err != nil {
				return err
			}
			exists = exists || len(page.Contents)+len(page.CommonPrefixes) > 0
			for _, entry := range page.Contents {
				if *entry.Key != o.prefix() {
					listed = append(listed, f.describe(*entry.Key, entry.Size, entry.LastModified, entry.ETag))
				}
			}
			for _, entry := range page.CommonPrefixes {
				if name := strings.TrimPrefix(*entry.Prefix, o.prefix()); name == "/" || name == "./" || name == "../" {
					return fmt.Errorf("no path can name the keys that begin with %q", *entry.Prefix)
				}
				listed = append(listed, f.describeFolder(*entry.Prefix))
			}
		}
		if !exists {
			return fs.ErrNotExist
		}
		return nil
	})
	slices.SortFunc(listed, func(a, b storage.FileInfo) int { return strings.Compare(a.Path, b.Path) })
	return listed, err
}

func (f *fileSystem) Open(ctx context.Context, listed storage.FileInfo) (storage.File, error) {
	if now, err := f.Stat(ctx, listed.Path); err != nil {
		return nil, err
	} else if now.ID != listed.ID || now.Size != listed.Size {
		return nil, &storage.ChangedError{Path: listed.Path}
	}
	return streamed.New(ctx, listed.Path, listed.Size, func(offset, length int64) (body io.ReadCloser, err error) {
		err = f.do(ctx, "read", listed.Path, func(o object) error {
			reply, err := o.client.GetObject(ctx, &s3.GetObjectInput{
				Bucket: &o.bucket, Key: &o.key, IfMatch: &listed.ID, Range: new(fmt.Sprintf("bytes=%d-%d", offset, offset+length-1)),
			})
			if err == nil {
				body = reply.Body
			}
			return err
		})
		if status(err) == http.StatusPreconditionFailed {
			err = &storage.ChangedError{Path: listed.Path}
		}
		return body, err
	}), nil
}

func (f *fileSystem) RemoveAll(ctx context.Context, url string) error {
	return f.do(ctx, "remove", url, func(o object) error {
		for page, err := range o.pages(ctx, nil) {
			if err == nil {
				err = o.deleteEach(ctx, page.Contents)
			}
			if err != nil {
				return err
			}
		}
		if o.key == "" {
			return nil
		}
		return o.delete(ctx)
	})
}

// RemoveEmpty deletes only the folder's marker, so it cannot harm a key that appears meanwhile.
func (f *fileSystem) RemoveEmpty(ctx context.Context, folder string) error {
	if entries, err := f.List(ctx, folder); errors.Is(err, fs.ErrNotExist) || len(entries) > 0 || f.key(folder) == "" {
		return nil
	} else if err != nil {
		return err
	}
	return f.do(ctx, "remove", folder, func(o object) error {
		o.key = o.prefix()
		return o.delete(ctx)
	})
}

func (o object) delete(ctx context.Context) error {
	_, err := o.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &o.bucket, Key: &o.key})
	return err
}

func (o object) deleteEach(ctx context.Context, entries []types.Object) error {
	if len(entries) == 0 {
		return nil
	}
	request := &types.Delete{Quiet: new(true)}
	for _, entry := range slices.Backward(entries) { // A folder's marker goes after what is in it.
		request.Objects = append(request.Objects, types.ObjectIdentifier{Key: entry.Key})
	}
	reply, err := o.client.DeleteObjects(ctx, &s3.DeleteObjectsInput{Bucket: &o.bucket, Delete: request})
	if err == nil && len(reply.Errors) > 0 {
		return fmt.Errorf("%s: %s", aws.ToString(reply.Errors[0].Key), aws.ToString(reply.Errors[0].Message))
	}
	return err
}
