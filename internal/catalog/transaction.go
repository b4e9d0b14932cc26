package catalog

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/dataset"
)

// keptRecords is how many records stay. A writer who falls further behind could publish a number that was used before.
const keptRecords = 32

// ErrUnchanged ends a transaction that finds nothing to do. Update then succeeds.
var ErrUnchanged = errors.New("nothing to commit")

// Transaction is one attempt to change the catalog and, with it, the files of tables.
type Transaction struct {
	*State
	ctx       context.Context
	warehouse *Warehouse
	staged    []dataset.Staging
	own       []dataset.Staging // those that go with this attempt
}

// Stage makes a change, whose files wait in a staging folder, part of the transaction.
func (t *Transaction) Stage(staging dataset.Staging, change *dataset.Change) error {
	t.staged = append(t.staged, staging)
	t.Pending = append(t.Pending, strings.TrimPrefix(staging.Path, t.warehouse.Resolve("")+"/"))
	return staging.Prepare(t.ctx, change)
}

// Change is Stage for a change that adds no files.
func (t *Transaction) Change(folder dataset.Folder, change *dataset.Change) error {
	staging, err := dataset.NewStaging(t.ctx, folder.Path)
	if err != nil {
		return err
	}
	t.own = append(t.own, staging)
	return t.Stage(staging, change)
}

// DoubtError reports a transaction that is committed, or may be. Its staged files must stay.
type DoubtError struct{ error }

func (e *DoubtError) Unwrap() error { return e.error }

// Update commits what edit does to the latest state, all of it or none.
// If another writer commits first, edit is called again, and may find a conflict.
func (w *Warehouse) Update(ctx context.Context, edit func(*Transaction) error) error {
	for {
		t := &Transaction{ctx: ctx, warehouse: w}
		won, err := t.attempt(edit)
		if _, doubt := errors.AsType[*DoubtError](err); won || doubt {
			return err
		}
		for _, staging := range t.own {
			_ = staging.Abort(ctx, false) // It holds no data.
		}
		if errors.Is(err, ErrUnchanged) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (t *Transaction) attempt(edit func(*Transaction) error) (won bool, err error) {
	ctx, w := t.ctx, t.warehouse
	base, err := w.load(ctx)
	if err != nil {
		return false, err
	}
	if t.State, err = base.decode(); err != nil {
		return false, err
	}
	// What cannot be finished now stays pending, and holds up only its own table.
	t.Pending = slices.DeleteFunc(t.Pending, func(path string) bool { return dataset.Staging{Path: w.Resolve(path)}.Commit(ctx) == nil })
	if err := edit(t); err != nil {
		// The fault may have come of a rival's files, which moved while edit looked.
		if now, _ := w.load(ctx); now != nil && now.number != base.number {
			return false, nil
		}
		return false, err
	}
	t.Version = formatVersion
	content, err := json.Marshal(t.State, jsonOptions)
	if err == nil { // A record that could not be read would hide every table.
		err = json.Unmarshal(content, new(State), jsonOptions)
	}
	if err != nil {
		return false, sqlerr.Unsupported("storing this definition: %v", err)
	}
	files, folder, err := storage.Resolve(w.Resolve(dataset.CatalogFolder))
	if err == nil && base.number == 0 {
		if err = files.Mkdir(ctx, folder); err == nil || errors.Is(err, fs.ErrExist) {
			err = storage.Sync(ctx, storage.Above(folder)...)
		}
	}
	if err = errors.Join(err, ctx.Err()); err != nil {
		return false, err
	}
	ctx = context.WithoutCancel(ctx)
	if err := files.Publish(ctx, w.recordPath(base.number+1), content); errors.Is(err, fs.ErrExist) {
		// A store that was asked twice may answer so to the record's own author.
		if stored, _ := dataset.ReadFile(ctx, w.recordPath(base.number+1)); len(t.staged) == 0 || string(stored) != string(content) {
			return false, nil
		}
	} else if err != nil {
		return false, &DoubtError{fmt.Errorf("cannot tell whether the statement was committed: %w", err)}
	}
	dataset.AfterStep()
	if err := t.finish(ctx, files, base.number+1); err != nil {
		return true, &DoubtError{err}
	}
	return true, nil
}

func (t *Transaction) finish(ctx context.Context, files storage.FileSystem, number int64) error {
	records, err := t.warehouse.records(ctx)
	if err != nil {
		return fmt.Errorf("cannot tell whether the statement was committed: %w", err)
	}
	if len(records) == 0 || records[len(records)-1].number-number >= keptRecords {
		return sqlerr.New("CONCURRENT_WRITE", "Others committed %d times or more while this statement did. Check whether it took effect.", keptRecords)
	}
	for _, staging := range t.staged {
		if err := staging.Commit(ctx); err != nil {
			return fmt.Errorf("the statement is committed, and the next use of the table will finish it: %w", err)
		}
	}
	for _, old := range records {
		if number-old.number >= keptRecords {
			_ = files.RemoveAll(ctx, old.file.Path) // The next commit tries again.
		}
	}
	return nil
}
