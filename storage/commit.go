package storage

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strconv"

	"github.com/gosql/gosql/internal/sqlerr"
)

// Output is a folder that a job writes. It is plain data.
//
// Each task attempt writes under _temporary, where readers do not look, and
// returns its StagedFiles. The driver commits those of the attempts that counted,
// so a failed or repeated attempt leaves nothing behind. _SUCCESS comes last.
type Output struct{ Folder string }

// StagedFile is a whole file that waits for the commit.
type StagedFile struct {
	Attempt int64
	Name    string
}

// CreateOutput makes the folder, and refuses one that exists.
func CreateOutput(ctx context.Context, path string) (Output, error) {
	files, folder, err := Resolve(path)
	if err != nil {
		return Output{}, err
	}
	if err := files.Mkdir(ctx, folder); errors.Is(err, fs.ErrExist) {
		return Output{}, sqlerr.New("PATH_ALREADY_EXISTS", "Path %s already exists. Remove it, or write to another.", folder)
	} else if err != nil {
		return Output{}, err
	}
	o := Output{Folder: folder}
	if err := files.Mkdir(ctx, o.temporary()); err != nil {
		return Output{}, errors.Join(err, o.Abort(ctx, nil))
	}
	return o, nil
}

func (o Output) temporary() string { return join(o.Folder, "_temporary") }

func (o Output) staged(f StagedFile) string {
	return join(o.temporary(), strconv.FormatInt(f.Attempt, 10)+"-"+f.Name)
}

// Create starts a file of a task attempt. It may be committed once Close has succeeded.
func (o Output) Create(ctx context.Context, f StagedFile) (io.WriteCloser, error) {
	files, _, err := Resolve(o.Folder)
	if err != nil {
		return nil, err
	}
	return files.Create(ctx, o.staged(f))
}

// Commit moves the files into the folder and marks it complete. After an error, call Abort.
func (o Output) Commit(ctx context.Context, staged []StagedFile) error {
	files, _, err := Resolve(o.Folder)
	if err != nil {
		return err
	}
	written := append(Above(o.Folder), o.Folder)
	for _, f := range staged {
		if err := files.Rename(ctx, o.staged(f), join(o.Folder, f.Name)); err != nil {
			return err
		}
		written = append(written, join(o.Folder, f.Name))
	}
	if err := Sync(ctx, written...); err != nil {
		return err
	}
	if err := files.RemoveAll(ctx, o.temporary()); err != nil {
		return err
	}
	marker, err := files.Create(ctx, join(o.Folder, successMarker))
	if err != nil {
		return err
	}
	return marker.Close()
}

const successMarker = "_SUCCESS"

// Abort removes what the job wrote, given the files of any Commit, and then the
// folder unless someone else has put something there. It works after ctx is cancelled.
func (o Output) Abort(ctx context.Context, staged []StagedFile) error {
	ctx = context.WithoutCancel(ctx)
	files, _, err := Resolve(o.Folder)
	if err != nil {
		return err
	}
	errs := []error{files.RemoveAll(ctx, join(o.Folder, successMarker)), files.RemoveAll(ctx, o.temporary())}
	for _, f := range staged {
		errs = append(errs, files.RemoveAll(ctx, join(o.Folder, f.Name)))
	}
	if left, err := files.List(ctx, o.Folder); err == nil && len(left) == 0 {
		errs = append(errs, files.RemoveAll(ctx, o.Folder))
	}
	return errors.Join(errs...)
}
