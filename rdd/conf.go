package rdd

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/gosql/gosql/internal/memory"
)

const (
	confMaster      = "spark.master"
	confAppName     = "spark.app.name"
	confAppID       = "spark.app.id"
	confMemory      = "spark.driver.memory"
	confLocalDir    = "spark.local.dir"
	confParallelism = "spark.default.parallelism"
)

func newBudget(conf map[string]string) (*memory.Budget, error) {
	// Spark takes a list of folders here. One is enough.
	scratch, _, _ := strings.Cut(conf[confLocalDir], ",")
	if scratch != "" {
		if err := os.MkdirAll(scratch, 0o700); err != nil {
			return nil, fmt.Errorf("%s: %w", confLocalDir, err)
		}
	}
	size, ok := conf[confMemory]
	if !ok {
		return memory.NewBudget(defaultMemory(), scratch), nil
	}
	limit, ok := parseMemory(size)
	if !ok {
		return nil, fmt.Errorf("%s is %q, which is no size such as 512m or 4g", confMemory, size)
	}
	return memory.NewBudget(limit, scratch), nil
}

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

// parseMemory reads a size in Spark's notation, in which a bare number means mebibytes.
func parseMemory(size string) (int64, bool) {
	size = strings.ToLower(strings.TrimSpace(size))
	digits := strings.TrimRight(size, "bkmgtp")
	shift, known := map[string]int{
		"": 20, "b": 0, "k": 10, "kb": 10, "m": 20, "mb": 20, "g": 30, "gb": 30, "t": 40, "tb": 40, "p": 50, "pb": 50,
	}[size[len(digits):]]
	n, err := strconv.ParseInt(digits, 10, 64)
	return n << shift, known && err == nil && n > 0 && n <= math.MaxInt64>>shift
}

func parallelism(conf map[string]string, slots int) (int, error) {
	text, ok := conf[confParallelism]
	if !ok {
		return slots, nil
	}
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < 1 || n > maxPartitions {
		return 0, fmt.Errorf("%s is %q, which is no number from 1 to %d", confParallelism, text, maxPartitions)
	}
	return n, nil
}

// maxPartitions bounds the partition counts that users ask for.
const maxPartitions = 1 << 20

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
