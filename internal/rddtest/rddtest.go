// Package rddtest runs the jobs of a test in other processes of its binary, so
// that every stage, result, broadcast and shuffle block has to travel.
//
//	func TestMain(m *testing.M) { rddtest.Main(m) }
package rddtest

import (
	"testing"

	"github.com/gosql/gosql/rdd"
)

// Master is two executors of one slot each.
const Master = "local-cluster[2,1,1024]"

// Main runs the tests, or serves as an executor if a test started this process.
func Main(m *testing.M) {
	rdd.ServeIfExecutor()
	m.Run()
}
