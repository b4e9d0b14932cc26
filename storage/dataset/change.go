package dataset

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
	"uuid"

	"github.com/gosql/gosql/storage"
)

// Change is what a job does to a folder, in paths relative to it. It is stored as JSON, and
// carrying it out again does no harm, since no file that a job writes has a name that was used before.
type Change struct {
	Add           []Move   `json:"add,omitempty"`
	Remove        []string `json:"remove,omitempty"`
	RemoveFolders []string `json:"removeFolders,omitempty"` // each only if empty; "." is the folder itself
	MakeFolders   []string `json:"makeFolders,omitempty"`
}

// Move takes a file from the staging folder to its place.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

type storedChange struct {
	Version int    `json:"version"`
	Change  Change `json:"change"`
	Revoked bool   `json:"revoked,omitzero"` // the job must never commit
}

const (
	changeVersion = 1
	stagingPrefix = "_staging-"
	preparedName  = "prepared.json"
	committedName = "committed.json"
	successName   = "_SUCCESS"

	// abandonedAfter is when the files of a job that never committed count as left over.
	abandonedAfter = 7 * 24 * time.Hour
)

// AfterStep is called after each step of a write that changes what is stored. Tests stop a process there.
var AfterStep = func() {}

// Staging is a hidden folder, within the one that a job changes, where its files wait. It is plain data.
type Staging struct{ Path string }

// NewStaging makes a staging folder, and clears away any that were abandoned.
func NewStaging(ctx context.Context, folder string) (Staging, error) {
	files, _, err := storage.Resolve(folder)
	if err != nil {
		return Staging{}, err
	}
	entries, err := settledEntries(ctx, folder)
	if err = cmp.Or(err, refuseTableFormat(ctx, folder, entries)); err != nil {
		return Staging{}, err
	}
	for _, info := range entries {
		// A catalog may have committed one that is only prepared.
		if began, staging := stagingTime(info); staging && time.Since(began) > abandonedAfter {
			if _, err := files.Stat(ctx, join(info.Path, preparedName)); errors.Is(err, fs.ErrNotExist) {
				_ = files.RemoveAll(ctx, info.Path) // It only takes room.
			}
		}
	}
	s := Staging{join(folder, fmt.Sprintf("%s%d-%s", stagingPrefix, time.Now().Unix(), uuid.NewV7()))}
	return s, files.Mkdir(ctx, s.Path)
}

func stagingTime(info storage.FileInfo) (began time.Time, ok bool) {
	name := path.Base(info.Path)
	if !info.IsDir || !strings.HasPrefix(name, stagingPrefix) {
		return began, false
	}
	var seconds int64
	_, err := fmt.Sscanf(name, stagingPrefix+"%d-", &seconds)
	return time.Unix(seconds, 0), err == nil
}

// Folder returns the folder that the job changes.
func (s Staging) Folder() string { return s.Path[:strings.LastIndex(s.Path, "/")] }

// job returns what tells the job from all others, and sorts after those before it.
func (s Staging) job() string { return s.Path[len(s.Path)-len(uuid.Nil().String()):] }

// Prepare stores the change, in place of any before it. It has no effect until Commit.
func (s Staging) Prepare(ctx context.Context, change *Change) error {
	files, _, err := storage.Resolve(s.Path)
	if err != nil {
		return err
	}
	content, err := s.record(ctx, change)
	if err != nil {
		return err
	}
	if err := files.RemoveAll(ctx, join(s.Path, preparedName)); err != nil {
		return err
	}
	defer AfterStep()
	return files.Publish(ctx, join(s.Path, preparedName), content)
}

// record returns a change as it is stored, once the files that it adds would outlast a loss of power.
func (s Staging) record(ctx context.Context, change *Change) ([]byte, error) {
	content, err := json.Marshal(storedChange{Version: changeVersion, Change: *change})
	if err != nil {
		return nil, fmt.Errorf("cannot record the change to %s: %w", s.Folder(), err)
	}
	written := append(storage.Above(s.Path), s.Path)
	for _, move := range change.Add {
		written = append(written, join(s.Path, move.From))
	}
	return content, storage.Sync(ctx, written...)
}

// folders returns those in which a change adds or removes a name.
func (c *Change) folders(root string) []string {
	folders := []string{root}
	names := slices.Concat(c.Remove, c.RemoveFolders, c.MakeFolders)
	for _, move := range c.Add {
		names = append(names, move.To)
	}
	for _, name := range names {
		for name = path.Dir(name); name != "."; name = path.Dir(name) {
			folders = append(folders, join(root, name))
		}
	}
	return folders
}

// Commit carries out the prepared change. Anyone may call it, at any time and more than once.
// Once it has begun, whoever lists the folder finishes it.
func (s Staging) Commit(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	files, _, err := storage.Resolve(s.Path)
	if err != nil {
		return err
	}
	if _, err := files.Stat(ctx, s.Path); err != nil { // All is done, which a reader who may not write learns here.
		return unless(err, fs.ErrNotExist)
	}
	if err := files.Rename(ctx, join(s.Path, preparedName), join(s.Path, committedName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	AfterStep()
	_, err = s.finish(ctx)
	return err
}

// Abort removes the files of a job that has not been committed, and the folder if they were all that it held.
func (s Staging) Abort(ctx context.Context, folderToo bool) error {
	ctx = context.WithoutCancel(ctx)
	files, _, err := storage.Resolve(s.Path)
	if err == nil {
		err = files.RemoveAll(ctx, s.Path)
	}
	if err == nil && folderToo {
		err = files.RemoveEmpty(ctx, s.Folder())
	}
	return err
}

// finish carries out the change if it is committed, and reports whether it was.
func (s Staging) finish(ctx context.Context) (bool, error) {
	content, err := ReadFile(ctx, join(s.Path, committedName))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	var stored storedChange
	if err == nil {
		err = json.Unmarshal(content, &stored)
	}
	if err == nil {
		err = stored.check()
	}
	if err == nil && stored.Revoked {
		return false, nil
	}
	if err == nil {
		err = s.apply(ctx, &stored.Change)
	}
	if err != nil {
		return false, fmt.Errorf("cannot finish the write that was committed in %s: %w", s.Path, err)
	}
	return true, nil
}

func (c *storedChange) check() error {
	if c.Version != changeVersion {
		return fmt.Errorf("it has the format version %d, and needs a later gosql", c.Version)
	}
	paths := slices.Concat(c.Change.Remove, c.Change.RemoveFolders, c.Change.MakeFolders)
	for _, move := range c.Change.Add {
		paths = append(paths, move.From, move.To)
	}
	if i := slices.IndexFunc(paths, func(name string) bool { return !fs.ValidPath(name) }); i >= 0 || slices.Contains(c.Change.Remove, ".") {
		return errors.New("it names a path outside its folder")
	}
	return nil
}

// apply adds before it removes, so that old data goes only when the new is in place.
func (s Staging) apply(ctx context.Context, change *Change) error {
	files, folder, err := storage.Resolve(s.Folder())
	if err != nil {
		return err
	}
	step := func(do func(context.Context, string) error, path string) {
		if err == nil {
			err = do(ctx, path)
			AfterStep()
		}
	}
	step(files.RemoveAll, join(folder, successName))
	for _, move := range change.Add {
		step(func(ctx context.Context, from string) error { return moveFile(ctx, files, from, join(folder, move.To)) }, join(s.Path, move.From))
	}
	for _, name := range change.Remove {
		step(files.RemoveAll, join(folder, name))
	}
	dropped := slices.Contains(change.RemoveFolders, ".")
	for _, name := range change.RemoveFolders {
		if name != "." {
			step(files.RemoveEmpty, join(folder, name))
		}
	}
	for _, name := range change.MakeFolders {
		step(func(ctx context.Context, path string) error { return unless(files.Mkdir(ctx, path), fs.ErrExist) }, join(folder, name))
	}
	if err == nil {
		err = storage.Sync(ctx, change.folders(folder)...)
	}
	if !dropped {
		step(func(ctx context.Context, path string) error {
			marker, err := files.Create(ctx, path)
			if err != nil {
				return unless(unless(err, fs.ErrExist), fs.ErrNotExist)
			}
			return unless(unless(marker.Close(), fs.ErrExist), fs.ErrNotExist) // S3 and HDFS tell of a rival only now.
		}, join(folder, successName))
	}
	step(files.RemoveAll, join(s.Path, committedName))
	step(files.RemoveAll, s.Path)
	if dropped {
		step(files.RemoveEmpty, folder)
	}
	return err
}

// moveFile succeeds if someone else has moved the file already.
func moveFile(ctx context.Context, files storage.FileSystem, from, to string) (err error) {
	// Someone who is late in finishing an earlier change may remove the new, empty folder.
	for range 8 {
		if err = files.Rename(ctx, from, to); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if _, err := files.Stat(ctx, from); err != nil {
			return unless(err, fs.ErrNotExist)
		}
		if err := files.Mkdir(ctx, to[:strings.LastIndex(to, "/")]); unless(err, fs.ErrExist) != nil {
			return err
		}
	}
	return err
}

func unless(err, harmless error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}

// ReadFile returns the content of a small file.
func ReadFile(ctx context.Context, path string) ([]byte, error) {
	files, _, err := storage.Resolve(path)
	if err != nil {
		return nil, err
	}
	info, err := files.Stat(ctx, path)
	if err != nil {
		return nil, err
	}
	file, err := files.Open(ctx, info)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := make([]byte, info.Size)
	_, err = io.ReadFull(io.NewSectionReader(file, 0, info.Size), content)
	return content, err
}
