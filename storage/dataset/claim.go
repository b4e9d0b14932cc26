package dataset

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"time"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/storage"
)

// Claim is what a job needs of the others that commit to a folder without a catalog. It names a file in its staging folder.
type Claim string

// The claims.
const (
	Shared    Claim = "appending"
	Exclusive Claim = "replacing"
)

// Patience is how long a job waits for a rival's claim, before it takes the rival for dead.
var Patience = 10 * time.Second

// CommitAlone commits to a folder that no catalog knows. It calls decide for the change at a time when no
// rival commits, so that writes take effect one after another. It aborts after an error, or a nil change.
func (s Staging) CommitAlone(ctx context.Context, claim Claim, folderToo bool, decide func() (*Change, error)) error {
	var content []byte
	var change *Change
	files, _, err := storage.Resolve(s.Path)
	if err == nil {
		err = s.claim(ctx, files, claim)
	}
	if err == nil {
		change, err = decide()
	}
	if err == nil && change != nil {
		content, err = s.record(ctx, change)
	}
	if err != nil || change == nil {
		_ = s.Abort(ctx, folderToo) // The first fault matters, and no reader sees what is left.
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if err := files.Publish(ctx, join(s.Path, committedName), content); err != nil {
		// A store may have done what it reports as failed.
		switch revoked, doubt := s.revoke(ctx, files); {
		case doubt != nil:
			return fmt.Errorf("cannot tell whether the write to %s was committed: %w", s.Folder(), errors.Join(err, doubt))
		case revoked && errors.Is(err, fs.ErrExist):
			err = sqlerr.New("CONCURRENT_WRITE", "Nothing was written to %s, because another statement wrote to it meanwhile. Run this one again.", s.Folder())
			fallthrough
		case revoked || errors.Is(err, fs.ErrNotExist):
			_ = s.Abort(ctx, folderToo)
			return err
		}
	}
	AfterStep()
	_, err = s.finish(ctx)
	return err
}

// claim returns once the job's claim stands, and no rival's does. Of two who claim at once, at least one sees the other.
func (s Staging) claim(ctx context.Context, files storage.FileSystem, claim Claim) error {
	mine, firstSeen := join(s.Path, string(claim)), map[string]time.Time{}
	for pause := time.Millisecond; ; pause = min(2*pause, time.Second) {
		if err := files.Publish(ctx, mine, nil); unless(err, fs.ErrExist) != nil {
			return err
		}
		AfterStep()
		rivals, err := s.rivals(ctx, files, claim)
		if err != nil || len(rivals) == 0 {
			return err
		}
		if err := files.RemoveAll(ctx, mine); err != nil {
			return err
		}
		seen := map[string]time.Time{}
		for _, rival := range rivals {
			since, known := firstSeen[rival.Path]
			if seen[rival.Path] = since; !known {
				seen[rival.Path] = time.Now()
			} else if time.Since(since) > Patience {
				err = errors.Join(err, dismiss(ctx, files, rival.Path))
			}
		}
		if firstSeen = seen; err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(pause)): //nolint:gosec // It only keeps rivals out of step.
		}
	}
}

// rivals returns the files of the claims that rule out one of this job.
func (s Staging) rivals(ctx context.Context, files storage.FileSystem, own Claim) (claims []storage.FileInfo, _ error) {
	entries, err := settledEntries(ctx, s.Folder())
	for _, info := range entries {
		if !isStaging(info) || info.Path == s.Path {
			continue
		}
		for _, claim := range []Claim{Exclusive, Shared} {
			if own == Shared && claim == Shared {
				continue
			}
			found, err := files.Stat(ctx, join(info.Path, string(claim)))
			if err == nil {
				claims = append(claims, found)
			} else if !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
	}
	return claims, err
}

// dismiss removes a claim, once its job can no longer commit.
func dismiss(ctx context.Context, files storage.FileSystem, claim string) error {
	if revoked, err := (Staging{parent(claim)}).revoke(ctx, files); err != nil || !revoked {
		return err
	}
	return files.RemoveAll(ctx, claim)
}

// revoke takes the place of a job's commit record, and reports false if the job has committed.
func (s Staging) revoke(ctx context.Context, files storage.FileSystem) (bool, error) {
	content, err := json.Marshal(storedChange{Version: changeVersion, Revoked: true})
	if err == nil {
		err = files.Publish(ctx, join(s.Path, committedName), content)
	}
	if errors.Is(err, fs.ErrExist) {
		var stored []byte
		stored, err = ReadFile(ctx, join(s.Path, committedName))
		return string(stored) == string(content), unless(err, fs.ErrNotExist)
	}
	return err == nil, unless(err, fs.ErrNotExist)
}
