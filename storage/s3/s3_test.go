//go:build integration

package s3_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/internal/storagetest"
)

const root = "s3://" + bucket

var must = storagetest.Must

func TestS3(t *testing.T) {
	endpoint := startSeaweedFS(t)
	t.Run("contract", func(t *testing.T) { storagetest.TestFileSystem(t, root) })
	t.Run("tables", func(t *testing.T) { storagetest.TestTables(t, root) })
	t.Run("manyKeys", manyKeys)
	t.Run("cancelledWrite", cancelledWrite)
	t.Run("missingBucket", func(t *testing.T) {
		if _, err := storage.ListInput(t.Context(), "s3://absent/file"); err == nil || !strings.Contains(err.Error(), "PATH_NOT_FOUND") {
			t.Errorf("got %v", err)
		}
	})
	t.Run("lineCountWithHadoopSettings", func(t *testing.T) {
		t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
		t.Setenv("AWS_ENDPOINT_URL_S3", endpoint+"/wrong")
		c := storagetest.NewContext(t, "spark.hadoop.fs.s3a.endpoint", endpoint,
			"spark.hadoop.fs.s3a.access.key", accessKey, "spark.hadoop.fs.s3a.bucket."+bucket+".secret.key", secretKey)
		folder := storagetest.NewFolder(t, "s3a://"+bucket)
		folder.WriteLines()
		must(t, folder.CountLines(c))
		folder.WantCounts()
	})
	t.Run("wrongKey", func(t *testing.T) {
		t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
		if _, err := storagetest.NewContext(t).TextFile(root + "/file").Count(t.Context()); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("got %v", err)
		}
	})
}

func manyKeys(t *testing.T) {
	folder := storagetest.NewFolder(t, root)
	must(t, folder.Mkdir(t.Context(), folder.Path("many")))
	var names []string
	for i := range 1100 { // A listing has 1,000 keys a page.
		names = append(names, fmt.Sprintf("%04d", i))
		must(t, folder.Publish(t.Context(), folder.Path("many/"+names[i]), nil))
	}
	folder.WantNames("many", strings.Join(names, ","))
	must(t, folder.RemoveAll(t.Context(), folder.Path("many")))
	folder.WantNames("", "")
}

func cancelledWrite(t *testing.T) {
	folder := storagetest.NewFolder(t, root)
	for _, size := range []int{10, 20 << 20} {
		ctx, cancel := context.WithCancel(t.Context())
		file, err := folder.Create(ctx, folder.Path("file"))
		must(t, err)
		_, err = file.Write(storagetest.RandomBytes(size))
		must(t, err)
		cancel()
		if err := file.Close(); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		folder.WantNames("", "")
	}
}
