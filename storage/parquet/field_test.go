package parquet

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage/format"
)

// textsAt reads a whole column, and returns the text of the field at a path in each row.
func textsAt(t *testing.T, table format.Table, column int, path []int) (texts []string) {
	s := table.Open(t.Context())
	defer s.Close()
	for split := range table.SplitRows() {
		must(t, s.Seek(split))
		for n, _ := s.Next(); n > 0; n, _ = s.Next() {
			whole, err := s.Column(column, nil)
			must(t, err)
			for row := range n {
				v := whole
				for _, place := range path {
					if !v.IsNull(row) {
						v = v.Children[place]
					}
				}
				texts = append(texts, rowText(v, row))
			}
		}
	}
	return texts
}

func TestAFieldReadsAloneAsWithinItsStruct(t *testing.T) {
	added := 0
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 5))
		f, want := randomFile(r, randomShapes(r, 3, 2), 200, 70)
		whole := open(t, f.write(t))
		table := whole
		var addFields func(column int, path []int, of types.Type)
		addFields = func(column int, path []int, of types.Type) {
			for i := 0; of.Kind == types.KindStruct && i < len(of.Fields); i++ {
				inner := append(slices.Clip(path), i)
				table, _ = format.WithField(table, column, inner)
				want, added = append(want, textsAt(t, whole, column, inner)), added+1
				addFields(column, inner, of.Fields[i].Type)
			}
		}
		for column, field := range whole.Schema() {
			addFields(column, nil, field.Type)
		}
		checkScan(t, r, table, want)
		checkStats(t, table)
	}
	if added < 40 {
		t.Errorf("only %d fields were read", added)
	}
}
