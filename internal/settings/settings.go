// Package settings reads values in Spark's notation.
package settings

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"
)

// Reader reads a configuration. A missing key gives the default. So does a bad value, the first of which sets Err.
type Reader struct {
	Conf map[string]string
	Err  error
}

func (r *Reader) read[T any](key string, otherwise T, wanted string, parse func(string) (T, bool)) T {
	text, set := r.Conf[key]
	if !set {
		return otherwise
	}
	value, ok := parse(strings.ToLower(strings.TrimSpace(text)))
	if ok {
		return value
	}
	r.Fail(fmt.Errorf("%s is %q, which is %s", key, text, wanted))
	return otherwise
}

// Fail sets Err, unless it is set.
func (r *Reader) Fail(err error) {
	if r.Err == nil {
		r.Err = err
	}
}

// Count reads a whole number from 1 to most.
func (r *Reader) Count(key string, otherwise, most int) int {
	return r.read(key, otherwise, fmt.Sprintf("no number from 1 to %d", most), func(text string) (int, bool) {
		n, err := strconv.Atoi(text)
		return n, err == nil && n >= 1 && n <= most
	})
}

// Number reads a number from 0 to most.
func (r *Reader) Number(key string, otherwise, most float64) float64 {
	return r.read(key, otherwise, fmt.Sprintf("no number from 0 to %v", most), func(text string) (float64, bool) {
		n, err := strconv.ParseFloat(text, 64)
		return n, err == nil && n >= 0 && n <= most
	})
}

// Flag reads true or false.
func (r *Reader) Flag(key string, otherwise bool) bool {
	return r.read(key, otherwise, "neither true nor false", func(text string) (bool, bool) { return text == "true", text == "true" || text == "false" })
}

// Size reads a number of bytes. A bare number means mebibytes.
func (r *Reader) Size(key string, otherwise int64) int64 {
	return r.read(key, otherwise, "no size such as 512m or 4g", func(text string) (int64, bool) {
		size, ok := withUnit(text, map[string]int64{
			"": 1 << 20, "b": 1, "k": 1 << 10, "kb": 1 << 10, "m": 1 << 20, "mb": 1 << 20, "g": 1 << 30, "gb": 1 << 30,
			"t": 1 << 40, "tb": 1 << 40, "p": 1 << 50, "pb": 1 << 50,
		})
		return size, ok && size > 0
	})
}

// Duration reads a time. A bare number counts in the given unit.
func (r *Reader) Duration(key string, otherwise, bare time.Duration) time.Duration {
	return r.read(key, otherwise, "no time such as 500ms or 3s", func(text string) (time.Duration, bool) {
		return withUnit(text, map[string]time.Duration{
			"": bare, "us": time.Microsecond, "ms": time.Millisecond, "s": time.Second, "m": time.Minute, "min": time.Minute, "h": time.Hour, "d": 24 * time.Hour,
		})
	})
}

func withUnit[T ~int64](text string, units map[string]T) (T, bool) {
	suffix := strings.TrimLeft(text, "0123456789")
	n, err := strconv.ParseInt(strings.TrimSuffix(text, suffix), 10, 64)
	unit, known := units[suffix]
	return T(n) * unit, known && err == nil && n <= math.MaxInt64/int64(unit)
}

// MostPartitions bounds the numbers of partitions that users ask for.
const MostPartitions = 1 << 20

// ParallelismKey is the setting for the default number of partitions.
const ParallelismKey = "spark.default.parallelism"

// Parallelism reads that setting, which is 0 unless it is set.
func (r *Reader) Parallelism() int { return r.Count(ParallelismKey, 0, MostPartitions) }

// DriverMemory reads spark.driver.memory, which is 0 unless it is set.
func (r *Reader) DriverMemory() int64 { return r.Size("spark.driver.memory", 0) }

// Scratch returns the folder in which to spill, which it makes, or "" for the temporary folder.
func (r *Reader) Scratch() string {
	const key = "spark.local.dir"
	folder, _, _ := strings.Cut(r.Conf[key], ",") // Spark takes a list. One is enough.
	if folder != "" {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			r.Fail(fmt.Errorf("%s: %w", key, err))
		}
	}
	return folder
}
