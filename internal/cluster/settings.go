package cluster

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gosql/gosql/internal/scheduler"
	"github.com/gosql/gosql/internal/settings"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/wire"
)

// The settings that several packages read.
const (
	MasterKey     = "spark.master"
	NameKey       = "spark.app.name"
	FilesKey      = "spark.files"
	DriverHostKey = "spark.driver.host"
)

const (
	mostExecutors = 100_000
	mostCores     = 4096
)

// Size is what one container needs.
type Size struct {
	Cores int
	// Memory is the process's budget, and Overhead what it may use beyond that, in bytes.
	Memory, Overhead int64
}

// Megabytes returns all the memory of the container.
func (s Size) Megabytes() int64 { return (s.Memory + s.Overhead + 1<<20 - 1) >> 20 }

// Settings is the configuration of an application with executors.
type Settings struct {
	Manager          string // local-cluster, yarn or k8s
	Executors        int
	Executor, Driver Size
	scheduler.Policy

	heartbeat, timeout time.Duration
	port               int
	checksVariables    bool
	// Tasks wait until this share of the executors has joined, or the first has waited this long.
	quorum     float64
	quorumWait time.Duration
}

const (
	localCluster = `^local-cluster\[\s*([1-9]\d{0,3})\s*,\s*([1-9]\d{0,3})\s*,\s*([1-9]\d{0,8})\s*]$`
	hostName     = `^[\w.:-]*$`
)

// ReadSettings checks and returns them, for any master but the local ones.
func ReadSettings(conf map[string]string) (*Settings, error) {
	r, url := &settings.Reader{Conf: conf}, conf[MasterKey]
	s := &Settings{Executors: 2, Executor: Size{Cores: 1, Memory: 1 << 30}, Driver: Size{Cores: 1, Memory: 1 << 30}, quorum: 0.8}
	switch shape := regexp.MustCompile(localCluster).FindStringSubmatch(url); {
	case shape != nil:
		number := func(i int) int {
			n, _ := strconv.Atoi(shape[i]) // It has matched.
			return n
		}
		s.Manager, s.Executors, s.quorum, s.Executor = localManager, number(1), 1, Size{Cores: number(2), Memory: int64(number(3)) << 20}
	case url == "yarn" || strings.HasPrefix(url, "k8s://"):
		s.Manager, _, _ = strings.Cut(url, ":")
		s.Executors = r.Count("spark.executor.instances", s.Executors, mostExecutors)
	case strings.HasPrefix(url, "spark://") || strings.HasPrefix(url, "mesos://"):
		return nil, sqlerr.Unsupported("the master %s", url)
	default:
		return nil, fmt.Errorf("Could not parse Master URL: '%s'. Use local, local[N], local[*], local[N,F], local-cluster[N,cores,MB], yarn or k8s://HOST:PORT, with numbers from 1", url)
	}
	s.Executor, s.Driver = readSize(r, "spark.executor.", s.Executor), readSize(r, "spark.driver.", s.Driver)
	s.MaxFailures = r.Count("spark.task.maxFailures", 4, 1000)
	s.LocalityWait = r.Duration("spark.locality.wait", 3*time.Second, time.Millisecond)
	if r.Flag("spark.excludeOnFailure.enabled", true) {
		s.Exclusion = r.Duration("spark.excludeOnFailure.timeout", 5*time.Minute, time.Millisecond)
	}
	if r.Flag("spark.speculation", false) {
		s.Speculation = &scheduler.Speculation{Quantile: r.Number("spark.speculation.quantile", 0.9, 1), Multiplier: r.Number("spark.speculation.multiplier", 3, 1e6)}
	}
	s.heartbeat = r.Duration("spark.executor.heartbeatInterval", 10*time.Second, time.Millisecond)
	s.timeout = max(r.Duration("spark.network.timeout", 2*time.Minute, time.Second), time.Second)
	s.quorum = r.Number("spark.scheduler.minRegisteredResourcesRatio", s.quorum, 1)
	s.quorumWait = r.Duration("spark.scheduler.maxRegisteredResourcesWaitingTime", 30*time.Second, time.Millisecond)
	s.checksVariables = r.Flag("spark.driver.checkPackageVariables", true)
	if conf["spark.driver.port"] != "0" {
		s.port = r.Count("spark.driver.port", 0, 65535)
	}
	switch {
	case !regexp.MustCompile(hostName).MatchString(conf[DriverHostKey]):
		r.Fail(fmt.Errorf("%s is %q, which is no host name or IP address", DriverHostKey, conf[DriverHostKey]))
	case r.Flag("spark.dynamicAllocation.enabled", false) && conf["spark.executor.instances"] == "" && s.LeavesMachine():
		r.Fail(sqlerr.Unsupported("spark.dynamicAllocation.enabled; give a number of executors"))
	case conf["spark.kerberos.principal"]+conf["spark.kerberos.keytab"] != "":
		r.Fail(ErrKerberos)
	}
	return s, r.Err
}

// ErrKerberos refuses a secured cluster.
var ErrKerberos = errors.New("a cluster that is secured by Kerberos is not supported yet")

func readSize(r *settings.Reader, prefix string, size Size) Size {
	const leastOverhead = 384 << 20
	size.Cores, size.Memory = r.Count(prefix+"cores", size.Cores, mostCores), r.Size(prefix+"memory", size.Memory)
	size.Overhead = r.Size(prefix+"memoryOverhead", max(size.Memory/10, leastOverhead))
	return size
}

// Network returns how the processes of an application talk.
func (s *Settings) Network(secret wire.Secret) wire.Network {
	return wire.Network{Secret: secret, Heartbeat: s.heartbeat, Timeout: s.timeout}
}

// LeavesMachine reports whether executors run on other machines.
func (s *Settings) LeavesMachine() bool { return s.Manager != localManager }
