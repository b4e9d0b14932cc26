package scheduler

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/sqlerr"
)

// Master is what a master URL stands for.
type Master struct {
	Backend     Backend
	Parallelism int
	MaxFailures int // a partition's failure of this number ends the job
}

// A MasterFunc makes the Master for a URL. The budget is the driver's.
type MasterFunc func(url string, budget *memory.Budget) (Master, error)

var masters sync.Map // from masterName to MasterFunc

// RegisterMaster adds a backend for the URLs name, name[...] and name://....
func RegisterMaster(name string, open MasterFunc) { masters.Store(name, open) }

func masterName(url string) string {
	if end := strings.IndexAny(url, "[:"); end >= 0 {
		return url[:end]
	}
	return url
}

// ParseMaster chooses the backend for a master URL.
func ParseMaster(url string, budget *memory.Budget) (Master, error) {
	name := masterName(url)
	if open, ok := masters.Load(name); ok {
		return open.(MasterFunc)(url, budget)
	}
	switch name {
	case "local":
		if slots, maxFailures, ok := parseLocal(url); ok {
			return Master{Backend: &localBackend{slots: slots, budget: budget}, Parallelism: slots, MaxFailures: maxFailures}, nil
		}
	case "yarn", "k8s", "local-cluster", "spark":
		return Master{}, sqlerr.Unsupported("the master %s", url)
	}
	return Master{}, fmt.Errorf("Could not parse Master URL: '%s'. Use local, local[N], local[*] or local[N,F], with N and F at least 1", url)
}

func parseLocal(url string) (slots, maxFailures int, ok bool) {
	if url == "local" {
		return 1, 1, true
	}
	inner, opens := strings.CutPrefix(url, "local[")
	inner, closes := strings.CutSuffix(inner, "]")
	threads, failures, retries := strings.Cut(inner, ",")
	slots, maxFailures = runtime.GOMAXPROCS(0), 1
	if threads = strings.TrimSpace(threads); threads != "*" {
		slots = count(threads)
	}
	if retries {
		maxFailures = count(strings.TrimSpace(failures))
	}
	return slots, maxFailures, opens && closes && slots > 0 && maxFailures > 0
}

// count returns 0 for text that is no count.
func count(text string) int {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0
	}
	return int(n)
}
