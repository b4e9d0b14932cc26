// Package dataset reads and writes folders of files in Spark's layout, whatever their format.
//
// Folders named key=value give columns of their own. A job writes its files to a
// hidden Staging folder, and one small file then commits the whole Change. Whoever
// next lists the folder finishes a committed change, so no reader sees half of one.
package dataset

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/cell"
)

// maxDepth stops a listing that symbolic links lead in a circle.
const maxDepth = 32

// entry is a file or a folder, with the key=value folders on the way to it.
type entry struct {
	storage.FileInfo
	partition []string
}

type lister struct {
	ctx       context.Context
	recursive bool
	filter    string // a glob for the names of files
	base      string
	// Only files that were modified between two instants count, in microseconds.
	after, before *int64
	files         []entry
	folders       []entry // those named key=value
}

func newLister(ctx context.Context, options *format.Options) *lister {
	l := &lister{ctx: ctx, recursive: options.Bool("recursiveFileLookup", false), filter: options.Text("pathGlobFilter", "*")}
	if _, err := path.Match(l.filter, ""); err != nil || strings.Contains(l.filter, "{") {
		options.Invalid("pathGlobFilter", "a glob without braces")
	}
	if base, given := options.Lookup("basePath"); given {
		var err error
		_, l.base, err = storage.Resolve(base)
		options.Fail(err)
	}
	options.Only("ignoreCorruptFiles", "false")
	options.Only("ignoreMissingFiles", "false")
	l.after, l.before = instantOf(options, "modifiedAfter"), instantOf(options, "modifiedBefore")
	options.Ignore("maxRecordsPerFile", "partitionOverwriteMode")
	return l
}

// instantOf returns nil for an option that is not given.
func instantOf(options *format.Options, name string) *int64 {
	codec, err := cell.InZone(options.TimeZone())
	text, given := options.Lookup(name)
	if options.Fail(err); !given || err != nil {
		return nil
	}
	instant, ok := codec.Timestamp([]byte(text), types.KindTimestamp)
	if !ok {
		options.Invalid(name, "a time such as 2026-06-01T13:00:00")
	}
	return &instant
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=") || strings.HasSuffix(name, "._COPYING_")
}

func isPartition(name string) bool { return strings.Index(name, "=") > 0 }

func join(folder, name string) string { return strings.TrimSuffix(folder, "/") + "/" + name }

// parent returns the folder that a path lies in. A root is its own.
func parent(name string) string {
	if folder := name[:max(0, strings.LastIndex(name, "/"))]; folder != "" && !strings.HasSuffix(folder, ":/") {
		return folder
	}
	return name
}

// add lists a file, a folder or a glob.
func (l *lister) add(pattern string) error {
	matches, err := glob(l.ctx, pattern)
	if err != nil {
		return err
	}
	// A hidden folder that is named outright is read: it cannot be there by accident.
	visible := slices.DeleteFunc(slices.Clone(matches), func(match storage.FileInfo) bool {
		name := path.Base(match.Path)
		return isHidden(name) && (!match.IsDir || name != path.Base(pattern))
	})
	if len(matches) == 0 {
		return sqlerr.New("PATH_NOT_FOUND", "Path does not exist: %s.", pattern)
	} else if len(visible) == 0 {
		return sqlerr.New("PATH_NOT_FOUND", "Path does not exist: %s. Files whose names begin with _ or . are hidden.", pattern)
	}
	for _, match := range visible {
		partition, err := l.belowBase(match)
		if err == nil && match.IsDir {
			err = l.walk(match.Path, partition, 0)
		} else {
			l.addFile(match, partition)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// glob returns the matches of a pattern. They may be part of a table, whose own folder says which files count.
func glob(ctx context.Context, pattern string) ([]storage.FileInfo, error) {
	matches, err := storage.Glob(ctx, pattern)
	if len(matches) == 1 && !matches[0].IsDir && path.Base(matches[0].Path) == path.Base(pattern) {
		return matches, err
	}
	seen, changed := map[string]bool{}, false
	for _, match := range matches {
		root := match.Path
		if !match.IsDir || tableFormats[path.Base(root)] != "" {
			root = parent(root)
		}
		for root != parent(root) && (isPartition(path.Base(root)) || path.Base(root) == "data") { // Iceberg's files lie in data.
			root = parent(root)
		}
		if root == match.Path || seen[root] {
			continue
		}
		seen[root] = true
		entries, _ := list(ctx, root) // Its user may be allowed only the part.
		if err := refuseTableFormat(ctx, root, entries); err != nil {
			return nil, err
		}
		finished, err := settle(ctx, entries)
		if changed = changed || finished; err != nil {
			return nil, err
		}
	}
	if changed {
		return storage.Glob(ctx, pattern)
	}
	return matches, err
}

// belowBase returns the key=value folders between the option basePath and a match.
func (l *lister) belowBase(match storage.FileInfo) ([]string, error) {
	if l.base == "" || match.Path == l.base {
		return nil, nil
	}
	relative, within := strings.CutPrefix(match.Path, join(l.base, ""))
	if !within {
		return nil, sqlerr.New("INVALID_OPTIONS", "The option basePath is %s, which does not hold %s.", l.base, match.Path)
	}
	if !match.IsDir {
		relative = path.Dir(relative)
	}
	return slices.DeleteFunc(strings.Split(relative, "/"), func(name string) bool { return !isPartition(name) }), nil
}

// addFile passes over empty files, which jobs leave behind.
func (l *lister) addFile(info storage.FileInfo, partition []string) {
	modified := info.ModTime / 1000
	inTime := (l.after == nil || modified > *l.after) && (l.before == nil || modified < *l.before)
	if matched, _ := path.Match(l.filter, path.Base(info.Path)); matched && inTime && info.Size > 0 {
		l.files = append(l.files, entry{info, partition})
	}
}

func (l *lister) walk(folder string, partition []string, depth int) error {
	if depth > maxDepth {
		return sqlerr.New("FAILED_READ_FILE.NO_HINT", "The folder %s lies more than %d levels deep.", folder, maxDepth)
	}
	entries, err := settledEntries(l.ctx, folder)
	if err = cmp.Or(err, refuseTableFormat(l.ctx, folder, entries)); err != nil {
		return err
	}
	for _, info := range entries {
		switch name := path.Base(info.Path); {
		case isHidden(name):
		case !info.IsDir:
			l.addFile(info, partition)
		case l.recursive:
			err = l.walk(info.Path, nil, depth+1)
		case isPartition(name):
			below := append(slices.Clip(partition), name)
			l.folders = append(l.folders, entry{info, below})
			err = l.walk(info.Path, below, depth+1)
		case len(partition) > 0: // As in Spark, all that lies in a partition belongs to it.
			err = l.walk(info.Path, partition, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// settledEntries lists a folder, after finishing any change that was committed there. A missing folder is empty.
func settledEntries(ctx context.Context, folder string) ([]storage.FileInfo, error) {
	entries, err := list(ctx, folder)
	// A job may have been moving its files during a listing, and be done by the time that settle looks.
	for tries := 0; err == nil && tries < 8 && slices.ContainsFunc(entries, isStaging); tries++ {
		if _, err := settle(ctx, entries); err != nil {
			return nil, err
		}
		earlier := entries
		if entries, err = list(ctx, folder); slices.EqualFunc(earlier, entries, func(a, b storage.FileInfo) bool { return a.Path == b.Path }) {
			break
		}
	}
	return entries, err
}

func isStaging(info storage.FileInfo) bool {
	_, staging := stagingTime(info)
	return staging
}

// settle finishes the committed changes among a folder's entries, and reports whether there were any.
func settle(ctx context.Context, entries []storage.FileInfo) (changed bool, err error) {
	for _, info := range entries {
		if isStaging(info) {
			finished, err := Staging{info.Path}.finish(ctx)
			if changed = changed || finished; err != nil {
				return changed, err
			}
		}
	}
	return changed, nil
}

func list(ctx context.Context, folder string) ([]storage.FileInfo, error) {
	files, _, err := storage.Resolve(folder)
	if err != nil {
		return nil, err
	}
	entries, err := files.List(ctx, folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}
