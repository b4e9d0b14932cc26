package storage

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// makeTree creates files in a new folder, and enters it.
func makeTree(t *testing.T, names ...string) string {
	root := t.TempDir()
	t.Chdir(root)
	for _, name := range names {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte("x"), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestListing(t *testing.T) {
	root := makeTree(t, "d/a1", "d/a2", "d/b1", "d/_SUCCESS", "d/.a1.crc", "e/c", "n/top", "n/sub/deep", "n/_temporary/x",
		"odd [1]/x,y {z}", "_h/f")
	if err := os.Mkdir("empty", 0o700); err != nil {
		t.Fatal(err)
	}
	describe := func(files []FileInfo, err error) string {
		if err != nil {
			return "error: " + strings.ReplaceAll(err.Error(), root+"/", "")
		}
		var names []string
		for _, file := range files {
			names = append(names, strings.TrimPrefix(file.Path, root+"/"))
		}
		return strings.Join(names, " ")
	}
	check := func(pattern, got, want string) {
		if cause, fails := strings.CutPrefix(want, "error: "); got != want && (!fails || !strings.Contains(got, cause)) {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
	for pattern, want := range map[string]string{
		"d": "d/a1 d/a2 d/b1", "d/": "d/a1 d/a2 d/b1", "empty": "", "_h": "_h/f",
		"e,d/a1,e": "e/c d/a1 e/c", "d/a*": "d/a1 d/a2", "d/*": "d/a1 d/a2 d/b1", "d/[!a]?": "d/b1",
		"[d-e]": "d/a1 d/a2 d/b1 e/c", "{e/c,d/{b,a}1,e/c}": "d/a1 d/b1 e/c", "n/*": "n/sub/deep n/top",
		"odd [1]/x,y {z}": "odd [1]/x,y {z}", "odd [1]/*": "odd [1]/x,y {z}",
		"file://" + root + "/e": "e/c", "file:" + root + "/e": "e/c",
		"n":          "error: n/sub is a folder inside",
		"d/_SUCCESS": "error: are hidden", "none": "error: PATH_NOT_FOUND", "d/z*": "error: PATH_NOT_FOUND",
		"d/a1/x": "error: PATH_NOT_FOUND", "d/{a": "error: bad glob", "d/[a": "error: bad glob", "": "error: is empty",
		strings.Repeat("{a,b}", 30): "error: more than 10000", "file://host/x": "error: names the host",
		"abfs://x/x": "error: not support the abfs://", "gs://bucket/x": "error: not support the gs://",
	} {
		check(pattern, describe(ListInput(t.Context(), pattern)), want)
	}
}

func TestOpenNoticesAChangedFile(t *testing.T) {
	makeTree(t, "f", "g")
	listed, err := ListInput(t.Context(), "f")
	if err != nil {
		t.Fatal(err)
	}
	file, err := Open(t.Context(), listed[0])
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := os.Truncate("f", 0); err != nil {
		t.Fatal(err)
	}
	_, shrunk := file.ReadAt(make([]byte, 1), 0)
	// The replacement has the same size and time.
	modified := time.Unix(0, listed[0].ModTime)
	if err := errors.Join(os.Chtimes("g", modified, modified), os.Rename("g", "f")); err != nil {
		t.Fatal(err)
	}
	_, replaced := Open(t.Context(), listed[0])
	for _, err := range []error{shrunk, replaced} {
		if changed, ok := errors.AsType[*ChangedError](err); !ok || changed.Path != listed[0].Path {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzExpandBraces(f *testing.F) {
	f.Add(`a{b,{c,d}}\{e,{}`)
	f.Fuzz(func(t *testing.T, pattern string) {
		if joined := strings.Join(splitOutsideBraces(pattern), ","); joined != pattern {
			t.Errorf("the parts join to %q", joined)
		}
		expanded, _ := expandBraces(pattern)
		for _, alternative := range expanded {
			if open, _ := firstBraces(alternative); open >= 0 {
				t.Errorf("%q still has braces", alternative)
			}
		}
	})
}
