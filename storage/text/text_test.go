package text_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/sql/spark"
	"github.com/gosql/gosql/storage/internal/formattest"
	"github.com/gosql/gosql/storage/text"
)

func TestCases(t *testing.T) {
	formattest.RunCases(t, "../../testdata/formats/text", text.Format, func(text string) (types.Schema, error) { return spark.ParseSchema(text, spark.Options{}) })
}

func TestRoundTrip(t *testing.T) {
	schema := types.Schema{{Name: "value", Type: types.String}}
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 1))
		rows := formattest.RandomRows(r, schema, "", "", "a", "more than twelve bytes", "é", " ", "\x80")
		rows.Columns[0].Valid = nil // NULL is written as an empty line.
		formattest.WithSplitBytes(t, int64(1+rows.Len*(1+r.IntN(5))))
		formattest.CheckRoundTrip(t, text.Format, schema, rows, formattest.Options{
			"compression", formattest.Pick(r, "none", "none", "gzip", "zstd", "deflate", "snappy", "lz4"), "lineSep", formattest.Pick(r, "\n", "\r\n", "\r"),
		})
	}
}

func TestReadsWhatSparkCompressed(t *testing.T) {
	for name, content := range map[string]string{
		"part.txt.lz4":    "\x00\x00\x00\x29\x00\x00\x00\x0c\x2fab\x02\x00\x0f\x50abab\n",
		"part.txt.snappy": "\x00\x00\x00\x29\x00\x00\x00\x09\x29\x04ab\x96\x02\x00\x00\n",
	} {
		_, lines, err := formattest.Read(t, text.Format, formattest.Save(t, name, content), nil, nil)
		if !slices.Equal(lines, []string{strconv.Quote(strings.Repeat("ab", 20))}) {
			t.Errorf("%s gives %s (%v)", name, lines, err)
		}
	}
}
