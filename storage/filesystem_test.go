package storage_test

import (
	"strings"
	"testing"

	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/internal/storagetest"
)

func TestLocalFileSystem(t *testing.T) { storagetest.TestFileSystem(t, t.TempDir()) }

// Resolving a URL contacts no server.
func TestResolvingURLs(t *testing.T) {
	t.Setenv("HADOOP_CONF_DIR", t.TempDir())
	defer storage.Configure(nil)
	for _, c := range []struct{ url, key, value, want string }{
		{url: "HDFS://name:1/a//b/../c%20?/", want: "hdfs://name:1/a/c%20?"},
		{url: "s3a://bucket", want: "s3a://bucket/"},
		{"hdfs:///a", "fs.defaultFS", "hdfs://name/", "hdfs://name/a"},
		{"hdfs:/a", "fs.defaultFS", "hdfs://name", "hdfs://name/a"},
		{url: "hdfs:///a", want: "set HADOOP_CONF_DIR"},
		{url: "gs://bucket/a", want: "the gs:// file system"},
		{url: "s3a://key:secret@bucket/a", want: "put it in the configuration"},
		{"hdfs://name/a", "hadoop.security.authentication", "kerberos", "Kerberos"},
		{"hdfs://name/a", "dfs.blocksize", "large", "dfs.blocksize"},
		{"s3://bucket/a", "fs.s3a.bucket.bucket.encryption.algorithm", "SSE-KMS", "fs.s3a.encryption.algorithm"},
	} {
		storage.Configure(map[string]string{"spark.hadoop." + c.key: c.value})
		_, got, err := storage.Resolve(c.url)
		if got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s gave %q, %v; want %q", c.url, got, err, c.want)
		}
	}
}
