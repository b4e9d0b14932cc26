package dataset_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gosql/gosql/storage/csv"
	"github.com/gosql/gosql/storage/internal/formattest"
)

// tree makes files, each of which holds the last letter of its name. Those called old are from 2020.
func tree(t *testing.T, names string) string {
	root := t.TempDir()
	for name := range strings.FieldsSeq(names) {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(name[len(name)-1:]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	_ = os.Chtimes(filepath.Join(root, "old"), time.Time{}, time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC))
	return root
}

func TestListing(t *testing.T) {
	for _, c := range []struct{ files, path, options, want string }{
		{"a _b .c _d/e f._COPYING_", "", "", `_c0:string; "a"`},
		{"x/a y/b z/c", "/{x,z}/*", "", `_c0:string; "a"; "c"`},
		{"a x/b", "", "recursiveFileLookup true", `_c0:string; "a"; "b"`},
		{"a b", "", "pathGlobFilter b*", `_c0:string; "b"`},
		{"old new", "", "modifiedAfter 2021-01-01T00:00:00", `_c0:string; "w"`},
		{"old new", "", "modifiedBefore 2021-01-01T00:00:00", `_c0:string; "d"`},
		{"n=1/day=2026-01-31/a n=2.5/day=__HIVE_DEFAULT_PARTITION__/b", "", "", `_c0:string,n:double,day:date; "a" 1.0 2026-01-31; "b" 2.5 NULL`},
		{"k=x%2Fy/a k=7/b", "", "", `_c0:string,k:string; "b" "7"; "a" "x/y"`},
		{"k=1/a k=2/b", "/k=2", "", `_c0:string; "b"`},
		{"k=1/a k=2/b", "/k=2", "basePath ROOT", `_c0:string,k:int; "b" 2`},
	} {
		root := tree(t, c.files)
		columns, lines, err := formattest.Read(t, csv.Format, root+c.path, nil, strings.Fields(strings.ReplaceAll(c.options, "ROOT", root)))
		if got := columns + "; " + strings.Join(lines, "; "); got != c.want {
			t.Errorf("%s with %q gives %s (%v)", c.files, c.options, got, err)
		}
	}
}

func TestFoldersThatAreRefused(t *testing.T) {
	for _, c := range []struct{ files, path, want string }{
		{"a _delta_log/0", "", "Delta Lake"},
		{"a _delta_log/0", "/*", "Delta Lake"},
		{"a.part _delta_log/0", "/*.part", "Delta Lake"},
		{"k=1/a _delta_log/0", "/k=1", "Delta Lake"},
		{"k=1/a .hoodie/0", "", "Hudi"},
		{"data/a metadata/v1.metadata.json", "", "Iceberg"},
		{"data/k=1/a metadata/v1.metadata.json", "/data", "Iceberg"},
		{"a _spark_metadata/0", "", "streaming"},
		{"k=1/a j=1/b", "", "CONFLICTING_PARTITION_COLUMN_NAMES"},
		{"a k=1/b", "", "CONFLICTING_PARTITION_COLUMN_NAMES"},
		{"_a", "/_a", "hidden"},
		{"x/a", "", "recursiveFileLookup"},
	} {
		_, _, err := formattest.Read(t, csv.Format, tree(t, c.files)+c.path, nil, nil)
		t.Run(c.files+c.path, func(t *testing.T) { formattest.WantError(t, err, c.want) })
	}
}
