package dataset

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/cell"
)

// Folder is where a table with known columns keeps its files. It need not exist. It is plain data.
type Folder struct {
	Path             string // as storage.Resolve returns it
	Data, Partitions types.Schema
	TimeZone         string // of timestamps in the names of folders
}

// Selection chooses partitions. It has a row of each partition column, or nil where any value will do.
type Selection []*vector.Vector

// Open returns the table that the folder holds now. The partition columns come last.
func (f Folder) Open(ctx context.Context, kind format.Format, options *format.Options) (format.Table, error) {
	l := newLister(ctx, options)
	err := l.add(f.Path)
	if missing, ok := errors.AsType[*sqlerr.Error](err); err != nil && (!ok || missing.Condition != "PATH_NOT_FOUND") {
		return nil, err
	}
	for i := range l.files {
		if len(f.Partitions) == 0 {
			l.files[i].partition = nil
		}
	}
	return open(ctx, kind, format.Source{Name: f.Path, Schema: f.Data, Options: options}, l.files, f.Partitions)
}

// PartitionColumns returns the names of the columns that the key=value folders in a path give.
func PartitionColumns(ctx context.Context, path string, options *format.Options) []string {
	l := newLister(ctx, options)
	if l.add(path) != nil || len(l.files) == 0 { // Whoever opens the table gets the error.
		return nil
	}
	keys := slices.Clone(l.files[0].partition)
	for i, folder := range keys {
		keys[i], _ = splitName(folder)
	}
	return keys
}

// HasFiles reports whether a table in the folder would have any file to read.
func (f Folder) HasFiles(ctx context.Context) (bool, error) {
	l := &lister{ctx: ctx, filter: "*", recursive: true}
	err := l.walk(f.Path, nil, 0)
	return len(l.files) > 0, err
}

// Select returns the folders of the chosen partitions, as in "year=2026/month=3".
func (f Folder) Select(ctx context.Context, chosen Selection) ([]string, error) {
	folders, values, err := f.partitions(ctx)
	var selected []string
	for row, folder := range folders {
		matches := true
		for i, want := range chosen {
			if want != nil {
				isNull := want.IsNull(0) || want.Layout == vector.Views && len(want.Bytes(0)) == 0
				matches = matches && isNull == values[i].IsNull(row) && (isNull || vector.Compare(want, 0, values[i], row) == 0)
			}
		}
		if matches {
			selected = append(selected, strings.Join(folder.partition, "/"))
		}
	}
	return selected, err
}

// Holding returns the folders that stand for the same partitions as some files do, though they may be spelled otherwise.
func (f Folder) Holding(ctx context.Context, files []Move) ([]string, error) {
	codec, err := cell.InZone(f.TimeZone)
	if err != nil {
		return nil, err
	}
	written := map[string]bool{}
	for _, file := range files {
		written[path.Dir(file.To)] = true
	}
	folders, values, err := f.partitions(ctx)
	var held []string
	for row, folder := range folders {
		if written[f.nameOf(codec, values, row)] {
			held = append(held, strings.Join(folder.partition, "/"))
		}
	}
	return held, err
}

// NameOf returns the folder of the one partition that is chosen.
func (f Folder) NameOf(chosen Selection) (string, error) {
	codec, err := cell.InZone(f.TimeZone)
	if err != nil {
		return "", err
	}
	return f.nameOf(codec, chosen, 0), nil
}

func (f Folder) nameOf(codec *cell.Codec, values []*vector.Vector, row int) string {
	folders := make([]string, len(f.Partitions))
	for i, column := range f.Partitions {
		folders[i] = folderName(codec, column.Name, values[i], row)
	}
	return strings.Join(folders, "/")
}

func (f Folder) partitions(ctx context.Context) ([]entry, []*vector.Vector, error) {
	codec, err := cell.InZone(f.TimeZone)
	if err != nil {
		return nil, nil, err
	}
	l := &lister{ctx: ctx}
	if err := l.walk(f.Path, nil, 0); err != nil {
		return nil, nil, err
	}
	folders := slices.DeleteFunc(l.folders, func(e entry) bool { return len(e.partition) != len(f.Partitions) })
	values, err := partitionValues(codec, f.Partitions, folders)
	if err != nil {
		return nil, nil, err
	}
	return folders, values, nil
}

// Clear adds to a change the removal of all that is now in some subfolders. The subfolder "" is the folder itself.
func (f Folder) Clear(ctx context.Context, change *Change, subfolders ...string) error {
	for _, subfolder := range subfolders {
		if err := f.clear(ctx, change, subfolder, 0); err != nil {
			return err
		}
		for parent := path.Dir(subfolder); parent != "."; parent = path.Dir(parent) {
			change.RemoveFolders = append(change.RemoveFolders, parent)
		}
	}
	return nil
}

func (f Folder) clear(ctx context.Context, change *Change, subfolder string, depth int) error {
	folder := strings.TrimSuffix(join(f.Path, subfolder), "/")
	entries, err := settledEntries(ctx, folder)
	if err = cmp.Or(err, refuseTableFormat(ctx, folder, entries)); err != nil {
		return err
	}
	for _, info := range entries {
		name := path.Base(info.Path)
		_, staging := stagingTime(info)
		switch relative := path.Join(subfolder, name); {
		case staging:
		case name == CatalogFolder:
			return sqlerr.New("UNSUPPORTED_OVERWRITE.PATH", "Cannot overwrite %s, which is a warehouse.", folder)
		case !info.IsDir || depth > maxDepth || isLink(info.Path):
			change.Remove = append(change.Remove, relative)
		default:
			if err := f.clear(ctx, change, relative, depth+1); err != nil {
				return err
			}
		}
	}
	if subfolder != "" {
		change.RemoveFolders = append(change.RemoveFolders, subfolder)
	}
	return nil
}

// CatalogFolder is the name of the folder in a warehouse that holds its catalog.
const CatalogFolder = "_catalog"

// Exists reports whether there is anything at the folder's path.
func (f Folder) Exists(ctx context.Context) (bool, error) {
	files, _, err := storage.Resolve(f.Path)
	if err == nil {
		_, err = files.Stat(ctx, f.Path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// isLink reports whether a path is a local symbolic link, behind which nothing is ours to remove.
func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// IsAll reports whether every partition is chosen.
func (s Selection) IsAll() bool {
	return !slices.ContainsFunc(s, func(value *vector.Vector) bool { return value != nil })
}
