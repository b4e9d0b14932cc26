package rdd

import (
	"fmt"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/gosql/gosql/internal/cluster"
	"github.com/gosql/gosql/internal/settings"
)

const (
	confMaster  = cluster.MasterKey
	confAppName = cluster.NameKey
	confAppID   = "spark.app.id"
)

// defaultMemory is half of what the process may use: the collector lets the heap grow to twice its live size.
func defaultMemory() int64 {
	const ifUnknown = 4 << 30
	available, err := memlimit.FromSystem()
	if err != nil {
		available = ifUnknown
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		available = min(available, limit)
	}
	return int64(available / 2)
}

// maxPartitions bounds the partition counts that users ask for.
const maxPartitions = settings.MostPartitions

// partitionCount reads the optional last argument of an operation.
func partitionCount(operation string, given []int, otherwise int) (int, error) {
	switch {
	case len(given) == 0:
		return otherwise, nil
	case len(given) > 1 || given[0] < 1 || given[0] > maxPartitions:
		return 0, fmt.Errorf("%s takes one number of partitions from 1 to %d, not %v", operation, maxPartitions, given)
	}
	return given[0], nil
}
