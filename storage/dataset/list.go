// Package dataset reads and writes folders of files in Spark's layout, whatever their format.
//
// Folders named key=value give columns of their own. A job writes its files to a
// hidden Staging folder, and one small file then commits the whole Change. Whoever
// next lists the folder finishes a committed change, so no reader sees half of one.
package dataset

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/format"
)

// maxDepth stops a listing that symbolic links lead in a circle.
const maxDepth = 32

// tableFormats names the hidden folders that say which of the files beside them count.
var tableFormats = map[string]string{
	"_delta_log": "Delta Lake tables", ".hoodie": "Hudi tables", "_spark_metadata": "the output of a streaming query",
}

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
	files     []entry
	folders   []entry // those named key=value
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
	options.TimeZone()
	options.Ignore("maxRecordsPerFile", "partitionOverwriteMode")
	return l
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=") || strings.HasSuffix(name, "._COPYING_")
}

func isPartition(name string) bool { return strings.Index(name, "=") > 0 }

func join(folder, name string) string { return strings.TrimSuffix(folder, "/") + "/" + name }

// add lists a file, a folder or a glob.
func (l *lister) add(pattern string) error {
	matches, err := storage.Glob(l.ctx, pattern)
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
	for _, match := range matches {
		if kind := tableFormats[path.Base(match.Path)]; kind != "" && len(matches) > 1 {
			return errTableFormat(kind, path.Dir(match.Path))
		}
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
	if matched, _ := path.Match(l.filter, path.Base(info.Path)); matched && info.Size > 0 {
		l.files = append(l.files, entry{info, partition})
	}
}

func (l *lister) walk(folder string, partition []string, depth int) error {
	if depth > maxDepth {
		return sqlerr.New("FAILED_READ_FILE.NO_HINT", "The folder %s lies more than %d levels deep.", folder, maxDepth)
	}
	entries, err := settledEntries(l.ctx, folder)
	if err != nil {
		return err
	}
	for _, info := range entries {
		switch name := path.Base(info.Path); {
		case info.IsDir && tableFormats[name] != "":
			err = errTableFormat(tableFormats[name], folder)
		case isHidden(name):
		case !info.IsDir:
			l.addFile(info, partition)
		case name == "metadata" && isIcebergMetadata(l.ctx, info.Path):
			err = errTableFormat("Iceberg tables", folder)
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
	changed := false
	for _, info := range entries {
		if _, staging := stagingTime(info); staging {
			finished, err := Staging{info.Path}.finish(ctx)
			if changed = changed || finished; err != nil {
				return nil, err
			}
		}
	}
	if changed {
		return list(ctx, folder)
	}
	return entries, err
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

func isIcebergMetadata(ctx context.Context, folder string) bool {
	entries, _ := list(ctx, folder) // A folder that cannot be listed is passed over like any other.
	return slices.ContainsFunc(entries, func(info storage.FileInfo) bool { return strings.HasSuffix(info.Path, ".metadata.json") })
}

func errTableFormat(kind, folder string) error {
	return sqlerr.Unsupported("%s, such as %s, where plain files would give rows that do not count", kind, folder)
}
