package hashtable

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// keyMaker makes the batches of one column. Each is flat, constant or a dictionary, and draws from a range that may drift.
type keyMaker struct {
	*rand.Rand
	t            types.Type
	low, spread  int64
	step, drift  int64
	nullsInEight int
	dict         *vector.Vector
}

func newKeyMaker(r *rand.Rand) *keyMaker {
	pick := func(of ...int64) int64 { return of[r.IntN(len(of))] }
	return &keyMaker{
		Rand: r, t: []types.Type{types.Long, types.Long, types.Int, types.String, types.Decimal(38, 0)}[r.IntN(5)],
		low: pick(0, -50, math.MinInt64, math.MaxInt64-40), spread: pick(3, 80, 5000), step: pick(1, 1, 7, 1<<40), drift: pick(0, 0, 300, -300),
		nullsInEight: int(pick(0, 0, 1, 8)),
	}
}

func (m *keyMaker) flat(n int) *vector.Vector {
	v := vector.New(m.t, n)
	for i := range n {
		switch value := m.low + m.Int64N(m.spread)*m.step; m.t.Kind {
		case types.KindInt:
			v.Values[int32]()[i] = int32(value)
		case types.KindString:
			v.SetBytes(i, fmt.Append(nil, "key number ", value))
		case types.KindDecimal:
			if v.SetDecimal(i, decimal.FromInt64(value)); m.IntN(1000) == 0 {
				v.SetDecimal(i, decimal.Int128{Hi: 1, Lo: uint64(value)})
			}
		default:
			v.Values[int64]()[i] = value
		}
		if m.IntN(8) < m.nullsInEight && m.IntN(50) > 0 {
			v.SetNull(i)
		}
	}
	m.low += m.drift
	return v
}

const dictionaryRows = 20

func randomBatch(r *rand.Rand, makers []*keyMaker) *vector.Batch {
	batch, form := &vector.Batch{Len: 1 + r.IntN(300)}, r.IntN(2)
	var codes []int32
	for _, m := range makers {
		if m.dict == nil || r.IntN(6) == 0 {
			m.dict = m.flat(dictionaryRows)
			m.dict.ID = vector.NewID()
		}
		if codes == nil || r.IntN(2) == 0 {
			codes = make([]int32, batch.Len)
			for i := range codes {
				codes[i] = r.Int32N(dictionaryRows)
			}
		}
		column := new(vector.Vector).SetDictionary(m.dict, codes)
		if form == 0 {
			column = m.flat(batch.Len)
		} else if r.IntN(5) == 0 {
			column.SetConstant(m.dict, batch.Len)
		}
		batch.Columns = append(batch.Columns, column)
	}
	return batch
}

func keyOf(batch *vector.Batch, row int) (key string) {
	for _, column := range batch.Columns {
		switch flat, at := column.At(row); {
		case flat.IsNull(at):
			key += "NULL,"
		case flat.Layout == vector.Views:
			key += string(flat.Bytes(at)) + ","
		case flat.Layout == vector.Int128s:
			key += string(decimal.Append(nil, flat.Decimal(at), 0)) + ","
		default:
			key += fmt.Sprint(flat.Int(at), ",")
		}
	}
	return key
}

func forSeeds(t *testing.T, check func(r *rand.Rand, makers []*keyMaker, keys []types.Type)) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 0))
		var makers []*keyMaker
		var keys []types.Type
		for i := range max(1, r.IntN(4)) {
			makers = append(makers, newKeyMaker(r))
			keys = append(keys, makers[i].t)
		}
		if check(r, makers, keys); t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

func TestGrouperGivesEachKeyOneNumber(t *testing.T) {
	forSeeds(t, func(r *rand.Rand, makers []*keyMaker, keys []types.Type) {
		g, want := NewGrouper(keys), map[string]int32{}
		for range 20 {
			if r.IntN(12) == 0 {
				g.Clear()
				clear(want)
			}
			batch := randomBatch(r, makers)
			for row, id := range g.Assign(batch.Columns) {
				key := keyOf(batch, row)
				if _, known := want[key]; !known {
					want[key] = id
				}
				if id != want[key] || keyOf(g.Keys(), int(id)) != key {
					t.Errorf("%s got number %d, want %d", key, id, want[key])
					return
				}
			}
			if g.Keys().Len != len(want) {
				t.Errorf("there are %d groups of %d keys", g.Keys().Len, len(want))
			}
		}
	})
}

func TestIndexAndKeySetFindAllMatches(t *testing.T) {
	forSeeds(t, func(r *rand.Rand, makers []*keyMaker, keys []types.Type) {
		build, nullSafe, rowsOf := vector.NewBatch(keys), make([]bool, len(keys)), map[string][]int32{}
		for range r.IntN(4) {
			build.Append(randomBatch(r, makers), nil)
		}
		for i := range nullSafe {
			nullSafe[i] = r.IntN(3) == 0
		}
		for row := range build.Len {
			findable := true
			for i, column := range build.Columns {
				findable = findable && (nullSafe[i] || !column.IsNull(row))
			}
			if key := keyOf(build, row); findable {
				rowsOf[key] = append(rowsOf[key], int32(row))
			}
		}
		index, set := NewIndex(build, nullSafe, 1000, 3), NewKeySet(build.Columns[0], 1000)
		var prober Prober
		var sieve Sieve
		for range 3 {
			batch := randomBatch(r, makers)
			var wantFound []int32
			var got, want [][2]int32
			for row := range int32(batch.Len) {
				for i, match := range rowsOf[keyOf(batch, int(row))] {
					if want = append(want, [2]int32{row, match}); i == 0 {
						wantFound = append(wantFound, row)
					}
				}
			}
			found, passed := slices.Clone(prober.Find(index, batch)), sieve.Select(set, batch.Columns[0])
			for rows, matches := prober.Next(); len(rows) > 0; rows, matches = prober.Next() {
				for i := range rows {
					got = append(got, [2]int32{rows[i], matches[i]})
				}
			}
			if !slices.Equal(found, wantFound) || !slices.Equal(got, want) {
				t.Errorf("found %d rows and %d pairs, want %d and %d", len(found), len(got), len(wantFound), len(want))
			}
			for _, row := range wantFound {
				if _, ok := slices.BinarySearch(passed, row); !ok && !batch.Columns[0].IsNull(int(row)) {
					t.Errorf("the set lacks %s", keyOf(batch, int(row)))
				}
			}
		}
	})
}

func TestALargeIndexListsRowsInOrderWhoeverBuildsIt(t *testing.T) {
	const rows = 300_000
	for name, keyOf := range map[string]func(row int64) int64{
		"dense, unique":    func(row int64) int64 { return row * 7919 % rows },
		"dense, sorted":    func(row int64) int64 { return row / 3 },
		"dense, repeated":  func(row int64) int64 { return row * row % 50_021 },
		"sparse, unique":   func(row int64) int64 { return row << 30 },
		"sparse, sorted":   func(row int64) int64 { return row / 3 << 30 },
		"sparse, repeated": func(row int64) int64 { return row * row % 50_021 << 30 },
	} {
		for _, withNulls := range []bool{false, true} {
			key, rowsOf := vector.New(types.Long, rows), map[int64][]int32{}
			for row := range rows {
				value := keyOf(int64(row))
				if key.Values[int64]()[row] = value; withNulls && row%11 == 0 {
					key.SetNull(row)
				} else {
					rowsOf[value] = append(rowsOf[value], int32(row))
				}
			}
			index := NewIndex(vector.BatchOf(key), []bool{false}, rows, 4)
			var prober Prober
			var probes, got, want []int32
			for row := int32(1); row < rows; row += 101 {
				if probes = append(probes, row); !key.IsNull(int(row)) {
					want = append(want, rowsOf[keyOf(int64(row))]...)
				}
			}
			prober.Find(index, vector.BatchOf(key.Clone(probes)))
			for _, matches := prober.Next(); len(matches) > 0; _, matches = prober.Next() {
				got = append(got, matches...)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s, NULLs %v: the %d matches differ from the %d wanted", name, withNulls, len(got), len(want))
			}
		}
	}
}

func TestSortedKeysFindTheirGroups(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 2))
		g, key, distinct := NewGrouper([]types.Type{types.Long}), int64(-50), map[int64]bool{}
		for range 12 {
			if r.IntN(8) == 0 {
				g.Clear()
				clear(distinct)
			}
			keys := make([]int64, 1+r.IntN(30))
			for i := range keys {
				if key += r.Int64N(3); r.IntN(150) == 0 {
					key -= r.Int64N(60)
				}
				keys[i], distinct[key] = key, true
			}
			for row, id := range g.Assign([]*vector.Vector{vector.Of(types.Long, keys...)}) {
				if got := g.Keys().Columns[0].Int(int(id)); got != keys[row] || g.Keys().Len != len(distinct) {
					t.Fatalf("seed %d: %d is in the group of %d, among %d for %d keys", seed, keys[row], got, g.Keys().Len, len(distinct))
				}
			}
		}
	}
}

func TestSkewedCodesOfLargeDictionariesFindTheirGroups(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	g, want, hits := NewGrouper([]types.Type{types.Long, types.Long}), map[string]int32{}, 0
	m := &keyMaker{Rand: r, t: types.Long, spread: 1500, step: 1, nullsInEight: 1}
	dictionaries := make([]*vector.Vector, 2)
	for round := range 40 {
		batch := &vector.Batch{Len: 1000}
		for i := range dictionaries {
			if round%(7+i) == 0 {
				dictionaries[i] = m.flat(2000)
				dictionaries[i].ID = vector.NewID()
			}
			codes := make([]int32, batch.Len)
			for row := range codes {
				codes[row] = 1999 / (1 + r.Int32N(1999))
			}
			batch.Columns = append(batch.Columns, new(vector.Vector).SetDictionary(dictionaries[i], codes))
		}
		if round == 25 {
			g.Clear()
			clear(want)
		}
		for row, id := range g.Assign(batch.Columns) {
			key := keyOf(batch, row)
			if known, ok := want[key]; ok && known != id || keyOf(g.Keys(), int(id)) != key {
				t.Fatalf("%s got number %d in round %d", key, id, round)
			}
			want[key] = id
		}
		hits += batch.Len - len(g.missed)
	}
	if hits < 20_000 {
		t.Errorf("only %d rows were found in the cache", hits)
	}
}
