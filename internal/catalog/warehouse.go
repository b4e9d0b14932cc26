package catalog

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/dataset"
)

// Warehouse is a folder with a catalog, which any number of processes may share.
//
// The catalog is a series of numbered records, each with the whole State. The last one
// counts. To commit is to publish the next, which only one writer can do.
type Warehouse struct {
	Path string // as storage.Resolve returns it

	latest atomic.Pointer[record]
}

// record is one state of the catalog. Number 0 is that of a warehouse in which nothing is stored.
type record struct {
	number  int64
	file    storage.FileInfo
	content []byte
	state   *State
}

const (
	recordSuffix = ".json"
	emptyState   = `{"version":1,"databases":{"default":{"objects":{}}}}`
)

var jsonOptions = json.JoinOptions(
	json.Deterministic(true), json.RejectUnknownMembers(true),
	json.WithMarshalers(json.MarshalToFunc(func(out *jsontext.Encoder, t types.Type) error {
		return out.WriteToken(jsontext.String(TypeSQL(t)))
	})),
	json.WithUnmarshalers(json.UnmarshalFromFunc(func(in *jsontext.Decoder, t *types.Type) error {
		token, err := in.ReadToken()
		if err == nil {
			*t, err = parseType(token.String())
		}
		return err
	})),
)

// Resolve returns the path of a stored location.
func (w *Warehouse) Resolve(location string) string {
	if strings.HasPrefix(location, "/") || strings.Contains(location, ":/") {
		return location
	}
	return strings.TrimSuffix(strings.TrimSuffix(w.Path, "/")+"/"+location, "/")
}

func (w *Warehouse) recordPath(number int64) string {
	return w.Resolve(fmt.Sprintf("%s/%020d%s", dataset.CatalogFolder, number, recordSuffix))
}

// records lists the records from the first to the last.
func (w *Warehouse) records(ctx context.Context) (found []*record, err error) {
	files, folder, err := storage.Resolve(w.Resolve(dataset.CatalogFolder))
	if err != nil {
		return nil, err
	}
	entries, err := files.List(ctx, folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range entries {
		if number, err := strconv.ParseInt(strings.TrimSuffix(path.Base(file.Path), recordSuffix), 10, 64); err == nil && file.Path == w.recordPath(number) {
			found = append(found, &record{number: number, file: file})
		}
	}
	return found, err
}

func (w *Warehouse) load(ctx context.Context) (*record, error) {
	for {
		records, err := w.records(ctx)
		if err != nil {
			return nil, err
		}
		r := &record{content: []byte(emptyState)}
		if len(records) > 0 {
			r = records[len(records)-1]
		}
		if known := w.latest.Load(); known != nil && known.file == r.file {
			return known, nil
		}
		if r.number > 0 {
			if r.content, err = dataset.ReadFile(ctx, r.file.Path); errors.Is(err, fs.ErrNotExist) && ctx.Err() == nil {
				continue // Many have been committed since the listing.
			} else if err != nil {
				return nil, err
			}
		}
		if r.state, err = r.decode(); err == nil {
			w.latest.Store(r)
		}
		return r, err
	}
}

func (r *record) decode() (*State, error) {
	var head struct {
		Version int `json:"version"`
	}
	state := new(State)
	err := json.Unmarshal(r.content, state, jsonOptions)
	if err != nil && json.Unmarshal(r.content, &head) == nil {
		state.Version = head.Version
	}
	if state.Version > formatVersion {
		return nil, sqlerr.Unsupported("version %d of the catalog's format, which a later release wrote to %s", state.Version, r.file.Path)
	}
	if err == nil {
		err = state.check()
	}
	if err != nil {
		return nil, sqlerr.New("CORRUPTED_CATALOG", "The catalog record %s is damaged: %v.", r.file.Path, err)
	}
	return state, nil
}

func (s *State) check() error {
	if s.Version < 1 || s.Databases[DefaultDatabase] == nil {
		return errors.New("it lacks a version or the default database")
	}
	for name, database := range s.Databases {
		if database == nil || database.Objects == nil {
			return fmt.Errorf("the database %s is incomplete", name)
		}
		for name, d := range database.Objects {
			if d == nil || (d.Table == nil) == (d.View == nil) ||
				d.Table != nil && (d.Table.Location == "" || uint(d.Table.PartitionColumns) > uint(len(d.Columns))) {
				return fmt.Errorf("the definition of %s is incomplete", name)
			}
		}
	}
	return nil
}

// Read returns the catalog as it is now. The caller must not change it.
func (w *Warehouse) Read(ctx context.Context) (*State, error) {
	r, err := w.load(ctx)
	if err != nil {
		return nil, err
	}
	return r.state, nil
}

// Folder returns a table's folder, after carrying out what a state has committed there.
func (w *Warehouse) Folder(ctx context.Context, state *State, d *Definition, timeZone string) (dataset.Folder, error) {
	schema := SchemaOf(d.Columns)
	width := len(schema) - d.Table.PartitionColumns
	folder := dataset.Folder{Path: w.Resolve(d.Table.Location), Data: schema[:width:width], Partitions: schema[width:], TimeZone: timeZone}
	for _, pending := range state.Pending {
		if staging := (dataset.Staging{Path: w.Resolve(pending)}); staging.Folder() == folder.Path {
			if err := staging.Commit(ctx); err != nil {
				return folder, err
			}
		}
	}
	return folder, nil
}
