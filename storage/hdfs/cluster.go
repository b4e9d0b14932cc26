package hdfs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/colinmarc/hdfs/v2"
	"github.com/colinmarc/hdfs/v2/hadoopconf"

	"github.com/gosql/gosql/internal/hadooprpc"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/storage"
)

const (
	defaultPort = "8020"
	// idleTimeout is how long a server may keep silent.
	idleTimeout = time.Minute
	dialTimeout = 15 * time.Second
	// patience is how long a call is tried again. The library shuns a NameNode for 5 seconds after a failure.
	patience = 45 * time.Second
)

// cluster is the connection to the NameNodes of one name service.
type cluster struct {
	options hdfs.ClientOptions

	mu     sync.Mutex
	client *hdfs.Client // or nil before the first call
}

func newCluster(m storage.Mount) (*cluster, error) {
	conf := hadoopconf.HadoopConf(m.Conf)
	options := hdfs.ClientOptionsFromConf(conf)
	if options.KerberosClient != nil {
		return nil, sqlerr.Unsupported("HDFS with Kerberos, which hadoop.security.authentication asks for")
	}
	if options.Addresses = conf.NamenodesForNameservice(m.Authority); options.Addresses == nil {
		options.Addresses = []string{m.Authority}
	}
	for i, address := range options.Addresses {
		if _, _, err := net.SplitHostPort(address); err != nil {
			options.Addresses[i] = address + ":" + defaultPort
		}
	}
	var err error
	if options.User, err = hadooprpc.User(); err != nil {
		return nil, err
	}
	options.NamenodeReadTimeout, options.NamenodeWriteTimeout = idleTimeout, idleTimeout
	options.DatanodeReadTimeout = cmp.Or(options.DatanodeReadTimeout, idleTimeout)
	options.NamenodeDialFunc, options.DatanodeDialFunc = dialer.DialContext, dialDataNode
	return &cluster{options: options}, nil
}

var dialer = net.Dialer{Timeout: dialTimeout}

func dialDataNode(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return impatientConn{conn}, nil
}

// impatientConn expects an answer to each write, as the library sets no deadline for writes
// and handshakes. A writer that has nothing to send sends heartbeats.
type impatientConn struct{ net.Conn }

func (c impatientConn) Write(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(idleTimeout)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}

func (c *cluster) connect() (*hdfs.Client, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.client == nil {
		client, err := hdfs.NewClient(c.options)
		if err != nil {
			return nil, fmt.Errorf("cannot reach a NameNode at %s: %w", strings.Join(c.options.Addresses, " or "), err)
		}
		c.client = client
		runtime.AddCleanup(c, func(client *hdfs.Client) { go client.Close() }, client)
	}
	return c.client, nil
}

// call runs an operation, and again while no NameNode is active. If none
// has ever answered, the address is more likely wrong, and it fails at once.
func (c *cluster) call(ctx context.Context, operation func(*hdfs.Client) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	client, err := c.connect()
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(c)
	return retry(ctx, func() error { return operation(client) })
}

func retry(ctx context.Context, operation func() error) error {
	return hadooprpc.Retry(ctx, patience, mayPass, operation)
}

// exception is a NameNode's refusal.
type exception interface {
	error
	Exception() string
}

// mayPass tells a failover or a broken connection from an answer.
func mayPass(err error) bool {
	if _, ok := errors.AsType[exception](err); ok {
		return hadooprpc.MayPass(err)
	}
	if _, ok := errors.AsType[*net.OpError](err); ok {
		return true
	}
	for _, answer := range []error{fs.ErrNotExist, fs.ErrExist, fs.ErrPermission, fs.ErrInvalid, syscall.ENOTDIR, hdfs.ErrErasureCoded, hdfs.ErrWritePipelineFailed} {
		if errors.Is(err, answer) {
			return false
		}
	}
	return true
}
