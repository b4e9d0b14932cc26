package blocks

import (
	"bytes"
	"math/rand/v2"
	"os"
	"sync"
	"testing"

	"github.com/gosql/gosql/internal/memory"
)

func pageOf(id int) []byte { return bytes.Repeat([]byte{byte(id)}, 100+id) }

func write(s *Store, id int, places Places, budget *memory.Budget) error {
	w := s.Begin(id, places, budget)
	defer w.Abort()
	for range id % 7 {
		if err := w.Append(pageOf(id)); err != nil {
			return err
		}
	}
	w.Commit()
	return nil
}

func TestABlockIsWholeOrAbsentWhateverGoesOn(t *testing.T) {
	budget := memory.NewBudget(4000, t.TempDir())
	places, stores := []Places{{Memory: true}, {Memory: true, Disk: true}, {Disk: true}, {Memory: true, Disk: true}}, make([]Store, 4)
	const releasedEarly = 3
	var users sync.WaitGroup
	for seed := range uint64(4) {
		users.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for step := range 3000 {
				which, id, pages := random.IntN(len(stores)), random.IntN(200), 0
				if seed == 0 && step == 500 {
					stores[releasedEarly].Release()
				}
				writeErr := write(&stores[which], id, places[which], budget)
				found, err := stores[which].Read(id, func(page []byte) error {
					if bytes.Equal(page, pageOf(id)) {
						pages++
					}
					return nil
				})
				if writeErr != nil || err != nil || found && pages != id%7 || !found && places[which].Disk && which != releasedEarly {
					t.Errorf("block %d of store %d: found %v, with %d good pages; %v, %v", id, which, found, pages, writeErr, err)
					return
				}
			}
		})
	}
	users.Wait()
	for i := range stores {
		stores[i].Release()
	}
	if budget.Used() != 0 {
		t.Errorf("%d bytes are reserved", budget.Used())
	}
}

func TestAFailedEvictionLosesNothing(t *testing.T) {
	scratch := t.TempDir()
	budget := memory.NewBudget(200, scratch)
	var first, second Store
	if err := write(&first, 1, Places{Memory: true, Disk: true}, budget); err != nil || os.Remove(scratch) != nil {
		t.Fatal(err)
	}
	if err := write(&second, 1, Places{Memory: true, Disk: true}, budget); err == nil {
		t.Error("a block was written with neither memory nor disk")
	}
	var got []byte
	if _, err := first.Read(1, func(page []byte) error { got = page; return nil }); err != nil || !bytes.Equal(got, pageOf(1)) {
		t.Error(got, err)
	}
}
