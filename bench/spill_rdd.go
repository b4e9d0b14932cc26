package main

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"os"
	"strconv"

	"github.com/gosql/gosql/rdd"
	"github.com/gosql/gosql/session"
)

// reduceCommand makes this program run reduceByKey, so that it has a process to itself.
const reduceCommand = "reduce-by-key"

// timeReduceByKey runs the RDD case of spill, if there is a memory limit.
func timeReduceByKey(ctx context.Context, w *workspace, mebibytes, runs int) error {
	if mebibytes == 0 {
		return nil
	}
	usages, err := warmUpAndTakeTurns(runs, func() (usage, error) {
		return measureCommand(w.command(ctx, "/proc/self/exe", reduceCommand, strconv.Itoa(mebibytes)))
	})
	if err == nil {
		fmt.Printf("\nAn RDD with %d MiB of different keys, each twice. ", 10*mebibytes)
		newReport(os.Stdout, runs, "gosql").add("ReduceByKey", usages...)
	}
	return err
}

// reduceByKey adds up two numbers for each of so many keys that they take ten times the budget, and checks every sum.
func reduceByKey(mebibytes string) error {
	const keyBytes = 64
	spark, err := session.Builder().Config("spark.driver.memory", mebibytes+"m").GetOrCreate()
	if err != nil {
		return err
	}
	defer spark.Stop()
	keys := 10 * spark.Context().Budget().Limit() / keyBytes
	keyOf := func(n int64) string {
		key := []byte("/users/0000000000000000/sessions/latest/events?format=json&page=")
		hex.Encode(key[len("/users/"):], binary.BigEndian.AppendUint64(nil, uint64(n)*0x9e3779b97f4a7c15))
		return string(key)
	}
	right, err := spark.Context().Range(0, 2*keys, 1, 16*cores).
		MapToPair(func(n int64) (string, int64) { return keyOf(n % keys), n }).
		ReduceByKey(func(a, b int64) int64 { return a + b }).
		Filter(func(sum rdd.Pair[string, int64]) bool { return sum.Key == keyOf((sum.Value-keys)/2) }).
		Count(context.Background())
	if err == nil && right != keys {
		err = fmt.Errorf("%d of %d sums are right", right, keys)
	}
	return err
}
