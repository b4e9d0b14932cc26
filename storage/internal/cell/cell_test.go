package cell

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/javatext"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

var plainTypes = []types.Type{
	types.Boolean, types.Byte, types.Int, types.Long, types.Double, types.Decimal(5, 2), types.Decimal(18, 0), types.Decimal(38, 20),
	types.Date, types.Timestamp, types.TimestampNTZ,
}

// checkPlain holds ParsePlain to Parse, and dates to a cast. It returns how many types took the text.
func checkPlain(t *testing.T, codec *Codec, text, after string) (taken int) {
	padded := slices.Grow([]byte(text+after), Slack)
	for _, kind := range plainTypes {
		fast, general := vector.New(kind, 1), vector.New(kind, 1)
		if len(codec.ParsePlain(fast, padded, []Span{{End: uint32(len(text))}}, nil)) > 0 {
			continue
		}
		ok := codec.Parse(general, 0, []byte(text))
		if kind.Kind == types.KindDate {
			general.Values[int32]()[0], ok = datetime.ParseDate([]byte(text))
		}
		if taken++; !ok || !slices.Equal(fast.Data, general.Data) {
			t.Fatalf("%q as %s is %s, not %s (%t)", text, kind, codec.Append(nil, fast, 0), codec.Append(nil, general, 0), ok)
		}
	}
	return taken
}

func randomText(r *rand.Rand) string {
	instant := time.UnixMicro(r.Int64N(3e17) - 6e16).In(time.FixedZone("", (r.IntN(57)-28)*1800))
	digits := strconv.FormatUint(r.Uint64N(1e19)>>r.IntN(64), 10)
	point := r.IntN(len(digits))
	choices := []string{
		strconv.FormatInt(int64(r.Uint64())>>r.IntN(64), 10), strconv.FormatBool(r.IntN(2) == 0),
		"-"[:r.IntN(2)] + "0"[:vector.Bit(point == 0)] + digits[:min(point, 18)] + "." + digits[point:min(len(digits), 18+vector.Bit(point > 0))],
		instant.Format(time.DateOnly), instant.Format(time.DateTime), instant.Format("2006-01-02T15:04:05.999999Z07:00"),
	}
	return choices[r.IntN(len(choices))]
}

func TestPlainSpellingsReadAsAllOthersDo(t *testing.T) {
	codec, _ := InZone("Europe/Oslo")
	r, missed := rand.New(rand.NewPCG(1, 1)), 0
	const tries, alphabet = 30_000, "0123456789.-+: TZe/\xb0"
	for range tries {
		text := []byte(randomText(r))
		missed += vector.Bit(checkPlain(t, codec, string(text), ",1") == 0)
		text[r.IntN(len(text))] = alphabet[r.IntN(len(alphabet))]
		cut := r.IntN(len(text))
		checkPlain(t, codec, string(text), "\n")
		checkPlain(t, codec, string(text[:cut]), string(text[cut:]))
	}
	if missed > tries/100 {
		t.Errorf("%d usual spellings were left to the slow path", missed)
	}
}

func FuzzParsePlain(f *testing.F) {
	for _, text := range []string{"-0", "9007199254740993", "9007199254740992.500", "18446744073709551616", "1900-02-29", "2000-02-29 23:59:59.5-00:30", "true"} {
		f.Add(text, "1")
	}
	codec, _ := InZone("Europe/Oslo")
	f.Fuzz(func(t *testing.T, text, after string) { checkPlain(t, codec, text, after) })
}

func TestDigitsAreWrittenAsACastWritesThem(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	same := func(got, want []byte) {
		if string(got) != string(want) {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	for range 100_000 {
		n, scale := int64(r.Uint64())>>r.IntN(64), r.IntN(12)
		f, wall := float64(n)/math.Pow10(scale), n%6e16/1000*1000+r.Int64N(2)
		same(appendInteger(nil, n), strconv.AppendInt(nil, n, 10))
		same(appendDecimal(nil, n, scale), decimal.Append(nil, decimal.FromInt64(n), scale))
		same(appendDouble(nil, f), javatext.AppendFloat(nil, f, 64))
		same(appendDate(nil, int32(n%4e6)), datetime.AppendDate(nil, int32(n%4e6)))
		same(appendISO(nil, wall), fmt.Append(nil, time.UnixMicro(wall).UTC().Format("2006-01-02T15:04:05.000"+"000"[:3*(wall&1)])))
	}
}
