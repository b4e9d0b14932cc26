//go:build integration

package s3_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/internal/storagetest"
)

const bucket, accessKey, secretKey = "bucket", "test-key", "test-secret"

// findWeed returns SeaweedFS's program, which it installs from conda-forge unless it is on the PATH.
func findWeed(t *testing.T) string {
	if weed, err := exec.LookPath("weed"); err == nil {
		return weed
	}
	cache, err := os.UserCacheDir()
	storagetest.Must(t, err)
	prefix := filepath.Join(cache, "gosql", "servers", "seaweedfs")
	weed := filepath.Join(prefix, "bin", "weed")
	if _, err := os.Stat(weed); err != nil {
		if output, err := exec.Command("micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", "seaweedfs").CombinedOutput(); err != nil {
			t.Fatalf("cannot install SeaweedFS: %v\n%s", err, output)
		}
	}
	return weed
}

// startSeaweedFS makes a server with one bucket, and an environment in which the SDK knows no other.
func startSeaweedFS(t *testing.T) (endpoint string) {
	dir := t.TempDir()
	identities := filepath.Join(dir, "identities.json")
	storagetest.Must(t, os.WriteFile(identities, fmt.Appendf(nil,
		`{"identities": [{"name": "test", "credentials": [{"accessKey": %q, "secretKey": %q}], "actions": ["Admin"]}]}`, accessKey, secretKey), 0o600))
	args := []string{
		"-logdir=" + dir, "server", "-dir=" + dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.volumeSizeLimitMB=256", "-volume.max=100",
		"-s3", "-s3.config=" + identities, "-s3.port.iceberg=0", "-s3.localSocket=" + filepath.Join(dir, "s3"), "-filer.localSocket=" + filepath.Join(dir, "filer"),
	}
	flags := []string{"s3.port", "s3.port.grpc", "master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc"}
	ports := freePorts(t, len(flags))
	for i, flag := range flags {
		args = append(args, fmt.Sprintf("-%s=%d", flag, ports[i]))
	}
	weed := exec.Command(findWeed(t), args...)
	weed.Dir, weed.Env = dir, []string{"HOME=" + dir}
	storagetest.Must(t, weed.Start())
	t.Cleanup(func() {
		_ = weed.Process.Kill() // It may have exited.
		_ = weed.Wait()
	})
	endpoint = fmt.Sprint("http://127.0.0.1:", ports[0])
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": endpoint, "AWS_ENDPOINT_URL_S3": endpoint, "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "false",
		"AWS_ACCESS_KEY_ID": accessKey, "AWS_SECRET_ACCESS_KEY": secretKey, "AWS_SESSION_TOKEN": "", "AWS_PROFILE": "",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "HADOOP_CONF_DIR": dir,
	} {
		t.Setenv(name, value)
	}
	storage.Configure(nil) // An earlier run of the test has mounted another server.
	makeBucket(t, endpoint)
	return endpoint
}

func freePorts(t *testing.T, count int) (ports []int) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		storagetest.Must(t, err)
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}

// makeBucket waits for the server.
func makeBucket(t *testing.T, endpoint string) {
	client := s3.New(s3.Options{
		BaseEndpoint: &endpoint, UsePathStyle: true, Region: "us-east-1", RetryMaxAttempts: 1,
		Credentials: credentials.NewStaticCredentialsProvider(accessKey, secretKey, ""),
	})
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	for {
		_, err := client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: new(bucket)})
		if err == nil {
			return
		} else if ctx.Err() != nil {
			t.Fatalf("SeaweedFS did not start: %v", err)
		}
		time.Sleep(200 * time.Millisecond)
	}
}
