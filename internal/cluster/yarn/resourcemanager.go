// Package yarn runs applications on Hadoop YARN, by its RPC protocols.
//
// The ApplicationMaster is the user's own binary, which becomes one as this package
// is initialized. It is an agent: it starts executors as the driver asks. In
// cluster mode it also starts the driver, so it can report how that has ended.
package yarn

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/gosql/gosql/internal/cluster"
	"github.com/gosql/gosql/internal/hadooprpc"
)

type message = hadooprpc.Message

const (
	clientProtocol    = "org.apache.hadoop.yarn.api.ApplicationClientProtocolPB"
	masterProtocol    = "org.apache.hadoop.yarn.api.ApplicationMasterProtocolPB"
	containerProtocol = "org.apache.hadoop.yarn.api.ContainerManagementProtocolPB"

	// failoverPatience is how long a ResourceManager that has answered before may be away.
	failoverPatience = 5 * time.Minute
)

// resourceManager is one port of the ResourceManager, or of each if there are several. It belongs to one goroutine at a time.
type resourceManager struct {
	hadooprpc.Client
	addresses []string // the one that last answered first
	patience  time.Duration
}

// newResourceManager takes the name of a port in Hadoop's settings, and its default.
func newResourceManager(conf map[string]string, client hadooprpc.Client, port, number string) (*resourceManager, error) {
	const prefix = "yarn.resourcemanager."
	rm, suffixes := &resourceManager{Client: client}, []string{""}
	if strings.EqualFold(conf[prefix+"ha.enabled"], "true") {
		suffixes = nil
		for id := range strings.SplitSeq(conf[prefix+"ha.rm-ids"], ",") {
			suffixes = append(suffixes, "."+strings.TrimSpace(id))
		}
	}
	for _, suffix := range suffixes {
		address := cmp.Or(conf[prefix+port+suffix], conf[prefix+"hostname"+suffix])
		if address == "" {
			return nil, fmt.Errorf("the master yarn needs %shostname%s or %s%s%s; set HADOOP_CONF_DIR to the folder of yarn-site.xml", prefix, suffix, prefix, port, suffix)
		}
		if _, _, err := net.SplitHostPort(address); err != nil {
			address = net.JoinHostPort(address, number)
		}
		rm.addresses = append(rm.addresses, address)
	}
	return rm, nil
}

func newClient(conf map[string]string) (*resourceManager, error) {
	user, err := hadooprpc.User()
	if err != nil {
		return nil, err
	}
	return newResourceManager(conf, hadooprpc.Client{Protocol: clientProtocol, User: user}, "address", "8032")
}

// call fails at once if no ResourceManager has ever answered, as the address is then more likely wrong.
func (rm *resourceManager) call(ctx context.Context, method string, request message) (reply message, err error) {
	err = hadooprpc.Retry(ctx, rm.patience, hadooprpc.MayPass, func() (err error) {
		var active int
		if reply, active, err = rm.CallActive(ctx, rm.addresses, method, request); !hadooprpc.MayPass(err) {
			rm.addresses[0], rm.addresses[active], rm.patience = rm.addresses[active], rm.addresses[0], failoverPatience
		}
		return err
	})
	switch {
	case hadooprpc.IsException(err, "AccessControlException") && strings.Contains(err.Error(), "KERBEROS"):
		return nil, cluster.ErrKerberos
	case err != nil:
		return nil, fmt.Errorf("YARN's ResourceManager at %s: %w", strings.Join(rm.addresses, " or "), err)
	}
	return reply, nil
}

// sleep reports whether the time has passed before ctx has ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
