package main

import (
	"errors"
	"os"
	"runtime/pprof"
)

// withCPUProfile calls run, and profiles it into a file unless path is empty.
func withCPUProfile(path string, run func() error) (err error) {
	if path == "" {
		return run()
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if err := pprof.StartCPUProfile(file); err != nil {
		return err
	}
	defer pprof.StopCPUProfile()
	return run()
}
