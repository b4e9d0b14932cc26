//go:build integration

package storagetest

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

// TestTables keeps a catalog in a folder under root.
func TestTables(t *testing.T, root string) {
	c, folder := NewContext(t), NewFolder(t, root)
	first, second := folder.NewSession(c), folder.NewSession(c)
	const byDay = "SELECT day || ':' || count(*) || ':' || sum(id) FROM trips GROUP BY day ORDER BY day"

	first.Want("CREATE TABLE trips PARTITIONED BY (day) AS SELECT id, id % 2 AS day FROM range(10)")
	second.Want(byDay, "0:5:20", "1:5:25")
	second.Want("INSERT OVERWRITE trips PARTITION (day = 1) VALUES (7)")
	if _, err := second.try("INSERT OVERWRITE trips SELECT 9 div (id - 5), 0 FROM range(10)"); err == nil {
		t.Error("a division by zero was written")
	}
	first.Want(byDay, "0:5:20", "1:1:7")

	// The writers race for each record of the catalog, and every insert must land once.
	const writers, inserts = 3, 4
	var writing sync.WaitGroup
	for writer := range writers {
		session := folder.NewSession(c)
		writing.Go(func() {
			for i := range inserts {
				session.Want(fmt.Sprintf("INSERT INTO trips VALUES (%d, 2)", 1<<(writer*inserts+i)))
			}
		})
	}
	writing.Wait()
	first.Want(byDay, "0:5:20", "1:1:7", "2:12:4095")
	folder.WantNames("trips", "_SUCCESS,day=0/,day=1/,day=2/")
	second.Want(fmt.Sprintf("SELECT string(count(*)) FROM parquet.`%s`", folder.Path("trips")), "18")

	// Of two who create one table, one is told that it exists.
	errs := make([]error, 2)
	for i, session := range []Session{first, second} {
		writing.Go(func() { _, errs[i] = session.try(fmt.Sprintf("CREATE TABLE raced AS SELECT '%d' AS winner", i)) })
	}
	writing.Wait()
	winner := slices.Index(errs, nil)
	if winner < 0 || !strings.Contains(fmt.Sprint(errs[1-winner]), "ALREADY_EXISTS") {
		t.Fatalf("got %v", errs)
	}
	first.Want("SELECT winner FROM raced", fmt.Sprint(winner))

	// Of several who overwrite one path, the rows of one stay.
	for range writers {
		session := folder.NewSession(c)
		writing.Go(func() {
			session.Want(fmt.Sprintf("INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT 1", folder.Path("plain")))
		})
	}
	writing.Wait()
	first.Want(fmt.Sprintf("SELECT string(count(*)) FROM parquet.`%s`", folder.Path("plain")), "1")

	first.Want("DROP TABLE raced")
	second.Want("DROP TABLE trips")
	if _, err := folder.Stat(t.Context(), folder.Path("trips/day=0")); err == nil {
		t.Error("the files of a dropped table are left")
	}
}
