package storage

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// readSplits saves a file and returns the lines of each of its splits.
func readSplits(t *testing.T, name, content string, minSplits int) ([][]string, error) {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	files, err := ListInput(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	splits, err := TextSplits(files, minSplits)
	lines := make([][]string, len(splits))
	for i := 0; i < len(splits) && err == nil; i++ {
		err = ReadLines(t.Context(), splits[i], func(chunk []string) error {
			lines[i] = append(lines[i], chunk...)
			return nil
		})
	}
	return lines, err
}

func TestLinesFallIntoSparksSplits(t *testing.T) {
	for _, c := range []struct {
		content string
		splits  int
		want    string
	}{
		{"aaa\nbbb\nccc\nddd\n", 3, `[["aaa" "bbb"] ["ccc"] ["ddd"] []]`},
		{"a\nbb\na\n\nbb\r\na\ncc", 7, `[["a" "bb"] [] ["a"] ["" "bb"] [] ["a"] ["cc"] []]`},
		{"x\nx\nx\nx\nx\n", 7, `[["x"] ["x"] [] ["x"] [] ["x"] [] ["x"] [] []]`},
		{"aaa\nbbb\n", 2, `[["aaa" "bbb"] []]`},
		{"aaa\r\nbb\n", 2, `[["aaa"] ["bb"]]`},
		{"a\r\rb\n\r\nc", 1, `[["a" "" "b" "" "c"]]`},
		{"\ufeffa\n\ufeffb", 1, `[["a" "\ufeffb"]]`},
		{"\ufeff", 1, `[[]]`},
		{"caf\xe9\n\xe2\x82x\xff\xff\n", 1, `[["caf�" "�x��"]]`},
		{"", 2, `[]`},
	} {
		if got, err := readSplits(t, "f", c.content, c.splits); err != nil || fmt.Sprintf("%q", got) != c.want {
			t.Errorf("%q: got %q, %v; want %s", c.content, got, err, c.want)
		}
	}
}

func checkSplitsGiveEachLineOnce(t *testing.T, content string, minSplits int) {
	unified := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(content, "\ufeff"))
	var want []string
	for line := range strings.Lines(unified) {
		want = append(want, strings.TrimSuffix(line, "\n"))
	}
	got, err := readSplits(t, "f", content, minSplits)
	if err != nil || !slices.Equal(slices.Concat(got...), want) {
		t.Errorf("%d bytes in %d splits: got %d lines, %v; want %d", len(content), minSplits, len(slices.Concat(got...)), err, len(want))
	}
}

func TestSplitsGiveEachLineOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"\n", "\r", "\r\n", "é", "ab", strings.Repeat("x", 700), strings.Repeat("long", textBlock)}
	for round := range 200 {
		var content strings.Builder
		kinds, count := 3+round%4, 1<<random.IntN(16)
		if round%20 == 0 {
			kinds, count = len(pieces), 20
		}
		for range min(count, 1<<(24-2*kinds)) {
			content.WriteString(pieces[random.IntN(kinds)])
		}
		checkSplitsGiveEachLineOnce(t, content.String(), 1+random.IntN(1<<random.IntN(6)))
	}
}

func FuzzReadLines(f *testing.F) {
	f.Add("\ufeffa\r\n\rb\n", uint8(9))
	f.Fuzz(func(t *testing.T, content string, splits uint8) {
		if utf8.ValidString(content) {
			checkSplitsGiveEachLineOnce(t, content, int(splits))
		}
	})
}

func TestCompressedText(t *testing.T) {
	compress := func(open func(io.Writer) io.WriteCloser, text string) string {
		var packed bytes.Buffer
		w := open(&packed)
		if _, err := io.WriteString(w, text); err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		return packed.String()
	}
	gz := func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }
	for name, content := range map[string]string{
		"members.GZ": compress(gz, "a\n") + compress(gz, "b\n"),
		"f.deflate":  compress(func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }, "a\nb\n"),
		"f.zst":      compress(func(w io.Writer) io.WriteCloser { e, _ := zstd.NewWriter(w); return e }, "a\nb\n"),
		"f.bz2":      "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x3c\x85\x41\x12\x00\x00\x01\x41\x00\x00\x10\x30\x00\x20\x00\x30\xcc\x0c\x7a\x82\x71\x77\x24\x53\x85\x09\x03\xc8\x54\x11\x20",
	} {
		if got, err := readSplits(t, name, content, 4); fmt.Sprint(got, err) != "[[a b]] <nil>" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		for cut := 1; cut < len(content); cut++ {
			atMembersEnd := name == "members.GZ" && cut == len(content)/2
			if _, err := readSplits(t, name, content[:cut], 1); !atMembersEnd && (err == nil || !strings.Contains(err.Error(), name)) {
				t.Errorf("%s cut to %d bytes: got %v", name, cut, err)
			}
		}
	}
}

func TestUnreadableTextIsRefusedByName(t *testing.T) {
	for name, want := range map[string]string{"f.snappy": "damaged", "f.xz": "compressed as .xz", "f.zip": "compressed as .zip", "f.txt": "UTF-16", "f.gz": "gzip"} {
		if _, err := readSplits(t, name, "\xff\xfea\x00b\x00c\x00d\x00\n\x00", 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// FuzzHadoopBlocks gives any bytes to the decoders of blocks that are written here.
func FuzzHadoopBlocks(f *testing.F) {
	f.Add("\x00\x00\x00\x02\x00\x00\x00\x04\x02\x04a\n")
	f.Add("\x00\x00\x00\x02\x00\x00\x00\x03\x20a\n")
	f.Add("\xff\xff\xff\xff\xff\xff\xff\xff")
	f.Fuzz(func(t *testing.T, content string) {
		for _, name := range []string{"f.snappy", "f.lz4"} {
			if _, err := readSplits(t, name, content, 1); err != nil && !strings.Contains(err.Error(), name) {
				t.Errorf("the error does not name the file: %v", err)
			}
		}
	})
}
