package parquet

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gosql/gosql/storage/internal/formattest"
)

func TestWhatIsWrittenIsRead(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 1))
		schema := formattest.RandomSchema(r, 2)
		rows := formattest.RandomRows(r, schema, append(slices.Clip(formattest.Pieces), "")...)
		if r.IntN(2) == 0 { // Few values, for dictionaries and runs.
			picks := make([]int32, 5000)
			for i := range picks {
				picks[i] = int32(i / (1 + int(seed)) % min(rows.Len, 50))
			}
			rows = rows.Clone(picks)
		}
		formattest.CheckRoundTrip(t, Format, schema, rows, formattest.Options{"compression", formattest.Pick(r, "snappy", "zstd", "gzip", "none")})
	}
}
