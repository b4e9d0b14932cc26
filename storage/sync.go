package storage

import (
	"context"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Above returns the folders in which a local path, and each folder on the way to it, has its name.
func Above(path string) (folders []string) {
	for schemeOf(path) == "" && path != filepath.Dir(path) {
		path = filepath.Dir(path)
		folders = append(folders, path)
	}
	return folders
}

// Sync makes local files, or the names in local folders, outlast a loss of power.
// It passes over missing paths, and those of servers, which keep what they have acknowledged.
func Sync(ctx context.Context, paths ...string) error {
	// A file system commits the requests that wait together as one.
	const atOnce = 32
	var all errgroup.Group
	all.SetLimit(atOnce)
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if schemeOf(path) == "" && ctx.Err() == nil {
			all.Go(func() error { return syncLocal(path) })
		}
	}
	if err := all.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
