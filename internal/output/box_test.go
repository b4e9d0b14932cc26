package output

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func TestBoxAndVertical(t *testing.T) {
	columns := []*vector.Vector{
		vector.Of(types.Long, int64(7), 1234567), vector.OfStrings("日本語の長いテキストがここに続いていきます", "a\x1b[2J"), vector.OfStrings("x", "y"),
	}
	result := resultOf("id text last", columns)
	for width, want := range map[int]string{
		50: `┌─────────┬─────────────────────────────┬────────┐
│      id │ text                        │ last   │
│  bigint │ string                      │ string │
├─────────┼─────────────────────────────┼────────┤
│       7 │ 日本語の長いテキストがここ… │ x      │
│ 1234567 │ a\x1b[2J                    │ y      │
└─────────┴─────────────────────────────┴────────┘
2 rows
`,
		30: `┌─────────┬───┬────────┐
│      id │ … │ last   │
│  bigint │ … │ string │
├─────────┼───┼────────┤
│       7 │ … │ x      │
│ 1234567 │ … │ y      │
└─────────┴───┴────────┘
2 rows, 3 columns (2 shown)
`,
	} {
		result.Width = width
		if got := printed(t, "box", result, columns...); got != want {
			t.Errorf("in %d columns:\n%s", width, got)
		}
	}
	if got := printed(t, "vertical", result, columns...); !strings.HasSuffix(got, "── row 2 ──\nid   │ 1234567\ntext │ a\\x1b[2J\nlast │ y\n2 rows\n") {
		t.Error(got)
	}
}

func TestBoxShowsBothEndsWhateverTheBatches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, rows := range []int{0, 1, 20, 21, 40, 41, 77, 1000} {
		var text strings.Builder
		writer := newWriter(t, "box", &text, Result{Schema: types.Schema{{Name: "n", Type: types.Long}}})
		var want []string
		for n := 0; n < rows; {
			values := make([]int64, min(1+random.IntN(70), rows-n))
			for i := range values {
				if values[i] = int64(n); n < edgeRows || n >= rows-edgeRows {
					want = append(want, fmt.Sprint(n))
				} else if n == edgeRows {
					want = append(want, "⋮")
				}
				n++
			}
			if err := writer.Write(vector.BatchOf(vector.Of(types.Long, values...))); err != nil {
				t.Fatal(err)
			}
		}
		if err := writer.Close(); err != nil {
			t.Fatal(err)
		}
		got := strings.FieldsFunc(text.String(), func(r rune) bool { return strings.ContainsRune(" \n┌─┐│├┤└┘", r) })
		if !strings.HasPrefix(strings.Join(got, " "), strings.Join(append([]string{"n bigint"}, append(want, fmt.Sprint(rows, " row"))...), " ")) {
			t.Errorf("%d rows:\n%s", rows, &text)
		}
	}
}

func TestBoxFitsAnyTerminal(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var columns []*vector.Vector
		for range 1 + random.IntN(12) {
			text := strings.Repeat([]string{"a", "語", "é\t", "👍🏽"}[random.IntN(4)], random.IntN(60))
			columns = append(columns, []*vector.Vector{vector.OfStrings(text), vector.Of(types.Long, random.Int64())}[random.IntN(2)])
		}
		result := resultOf(strings.Repeat("name ", len(columns)), columns)
		result.Width = 10 + random.IntN(150)
		text := printed(t, "box", result, columns...)
		lines := strings.Split(text, "\n")
		for _, line := range lines[:len(lines)-2] {
			if width := Width([]byte(line)); width > result.Width || width != Width([]byte(lines[0])) {
				t.Fatalf("in %d columns:\n%s", result.Width, text)
			}
		}
	}
}
