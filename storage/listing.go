package storage

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
)

// ListInput returns the files that Spark's textFile reads for a comma-separated
// list of files, folders and globs. A folder inside a listed folder is an error.
func ListInput(ctx context.Context, paths string) ([]FileInfo, error) {
	patterns := splitOutsideBraces(paths)
	if len(patterns) > 1 && exists(ctx, paths) { // The comma is part of a name.
		patterns = []string{paths}
	}
	return list(ctx, patterns)
}

func exists(ctx context.Context, path string) bool {
	files, resolved, err := Resolve(path)
	if err == nil {
		_, err = files.Stat(ctx, resolved)
	}
	return err == nil
}

func hidden(info FileInfo) bool {
	name := path.Base(info.Path)
	return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
}

func list(ctx context.Context, patterns []string) ([]FileInfo, error) {
	var listed []FileInfo
	for _, pattern := range patterns {
		files, matches, err := glob(ctx, pattern)
		if err != nil {
			return nil, err
		}
		found := false
		for _, match := range matches {
			// A hidden folder that is named outright is read: it cannot be there by accident.
			if hidden(match) && (!match.IsDir || isGlob(path.Base(pattern))) {
				continue
			}
			found = true
			if !match.IsDir {
				listed = append(listed, match)
				continue
			}
			entries, err := files.List(ctx, match.Path)
			if err != nil {
				return nil, err
			}
			for _, entry := range entries {
				switch {
				case hidden(entry):
				case !entry.IsDir:
					listed = append(listed, entry)
				default:
					return nil, fmt.Errorf("%s is a folder inside an input folder; name its files with a glob such as /*", entry.Path)
				}
			}
		}
		if !found {
			return nil, errNotFound(pattern, len(matches) > 0)
		}
	}
	return listed, nil
}

func errNotFound(pattern string, hidden bool) error {
	if hidden {
		return sqlerr.New("PATH_NOT_FOUND", "Path does not exist: %s. Files whose names begin with _ or . are hidden.", pattern)
	}
	return sqlerr.New("PATH_NOT_FOUND", "Path does not exist: %s.", pattern)
}
