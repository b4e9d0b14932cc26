package storage_test

import (
	"errors"
	"io/fs"
	"os"
	"testing"

	"github.com/gosql/gosql/storage"
)

func TestPublishAndRemoveEmptyDestroyNothing(t *testing.T) {
	ctx := t.Context()
	files, folder, err := storage.Resolve(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := files.Publish(ctx, folder+"/a", []byte("first")); err != nil {
		t.Fatal(err)
	}
	if err := files.Publish(ctx, folder+"/a", []byte("second")); !errors.Is(err, fs.ErrExist) {
		t.Errorf("the second Publish gives %v", err)
	}
	if err := files.RemoveEmpty(ctx, folder); err != nil {
		t.Error(err)
	}
	if content, err := os.ReadFile(folder + "/a"); string(content) != "first" {
		t.Errorf("the file holds %q, %v", content, err)
	}
	if err := errors.Join(files.RemoveAll(ctx, folder+"/a"), files.RemoveEmpty(ctx, folder)); err != nil {
		t.Error(err)
	}
	if _, err := files.Stat(ctx, folder); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the empty folder stays: %v", err)
	}
}
