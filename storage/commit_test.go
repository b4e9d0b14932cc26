package storage

import (
	"errors"
	"fmt"
	"os"
	"testing"
)

func stage(t *testing.T, o Output, f StagedFile) StagedFile {
	w, err := o.Create(t.Context(), f)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := fmt.Fprint(w, f.Attempt); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return f
}

func TestCommitKeepsOnlyTheChosenAttempt(t *testing.T) {
	o, err := CreateOutput(t.Context(), t.TempDir()+"/new/out")
	if err != nil {
		t.Fatal(err)
	}
	chosen := stage(t, o, StagedFile{1, "part"})
	stage(t, o, StagedFile{2, "part"})
	stage(t, o, StagedFile{2, "other"})
	if files, err := ListInput(t.Context(), o.Folder); len(files) > 0 || err != nil {
		t.Errorf("before the commit, readers see %v, %v", files, err)
	}
	if _, err := CreateOutput(t.Context(), o.Folder); err == nil {
		t.Error("an existing folder is accepted")
	}
	err = o.Commit(t.Context(), []StagedFile{chosen})
	entries, _ := os.ReadDir(o.Folder)
	content, _ := os.ReadFile(o.Folder + "/part")
	if got := fmt.Sprintf("%v %v %s", err, entries, content); got != "<nil> [- _SUCCESS - part] 1" {
		t.Error(got)
	}
}

func TestAbortRemovesOnlyTheJobsFiles(t *testing.T) {
	o, err := CreateOutput(t.Context(), t.TempDir()+"/out")
	if err := errors.Join(err, os.WriteFile(o.Folder+"/foreign", nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	staged := []StagedFile{stage(t, o, StagedFile{1, "moved"}), {1, "missing"}}
	if o.Commit(t.Context(), staged) == nil {
		t.Fatal("a missing file is committed")
	}
	err = o.Abort(t.Context(), staged)
	if entries, _ := os.ReadDir(o.Folder); err != nil || fmt.Sprint(entries) != "[- foreign]" {
		t.Error(entries, err)
	}
}
