package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/storage"
)

// idleTimeout is how long a server may keep silent.
const idleTimeout = 2 * time.Minute

// settings are those of Hadoop's S3A for one bucket.
type settings storage.Mount

func (s settings) get(name string) string {
	return cmp.Or(s.Conf["fs.s3a.bucket."+s.Authority+"."+name], s.Conf["fs.s3a."+name])
}

// check refuses what would change who writes, or how safely the data is kept, if it were ignored.
func (s settings) check() error {
	for _, name := range []string{"encryption.algorithm", "server-side-encryption-algorithm", "assumed.role.arn", "acl.default", "proxy.host"} {
		if s.get(name) != "" {
			return sqlerr.Unsupported("the setting fs.s3a.%s", name)
		}
	}
	if (s.get("access.key") == "") != (s.get("secret.key") == "") {
		return errors.New("only one of fs.s3a.access.key and fs.s3a.secret.key is set")
	}
	return nil
}

func (s settings) endpoint() string {
	switch endpoint := s.get("endpoint"); {
	case endpoint == "s3.amazonaws.com": // S3A's name for whichever region has the bucket
		return ""
	case endpoint == "" || strings.Contains(endpoint, "://"):
		return endpoint
	case strings.EqualFold(s.get("connection.ssl.enabled"), "false"):
		return "http://" + endpoint
	default:
		return "https://" + endpoint
	}
}

func (s settings) credentials() aws.CredentialsProvider {
	if strings.HasSuffix(s.get("aws.credentials.provider"), ".AnonymousAWSCredentialsProvider") && s.get("access.key") == "" {
		return aws.AnonymousCredentials{}
	}
	if key := s.get("access.key"); key != "" {
		return credentials.NewStaticCredentialsProvider(key, s.get("secret.key"), s.get("session.token"))
	}
	return nil
}

// newClient takes from the SDK's environment variables and files whatever the settings leave open.
func (s settings) newClient(ctx context.Context) (*s3.Client, error) {
	conf, err := config.LoadDefaultConfig(ctx,
		config.WithRegion(s.get("endpoint.region")), config.WithDefaultRegion("us-east-1"),
		config.WithCredentialsProvider(s.credentials()), config.WithLogger(logging.Nop{}),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithReadTimeout(idleTimeout)))
	if err != nil {
		return nil, fmt.Errorf("cannot configure S3: %w", err)
	}
	client := s3.NewFromConfig(conf, func(o *s3.Options) {
		if endpoint := s.endpoint(); endpoint != "" {
			o.BaseEndpoint = &endpoint
		}
		// Other servers than Amazon's seldom have a host name for each bucket.
		o.UsePathStyle = strings.EqualFold(cmp.Or(s.get("path.style.access"), fmt.Sprint(o.BaseEndpoint != nil)), "true")
	})
	if client.Options().BaseEndpoint != nil {
		return client, nil
	}
	// The SDK follows no redirect to a bucket's region. A refusal names the region too.
	_, err = client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &s.Authority})
	if refusal, ok := errors.AsType[*awshttp.ResponseError](err); ok && refusal.HTTPStatusCode() != 0 {
		region := cmp.Or(refusal.Response.Header.Get("X-Amz-Bucket-Region"), conf.Region)
		return s3.New(client.Options(), func(o *s3.Options) { o.Region = region }), nil
	}
	return client, err
}
