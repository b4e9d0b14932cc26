package codec

import (
	"context"
	"errors"
	"io"
	"math/big"
	"math/rand"
	"net/netip"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/quick"
	"time"
	"unsafe"

	"github.com/gosql/gosql/internal/memory"
)

func roundTrip[T any](t *testing.T, value T) T {
	t.Helper()
	data, err := Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := Unmarshal(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	clear(data)
	return decoded.(T)
}

type mixed struct {
	Flag   bool
	Texts  [2]string
	Rows   [][]int16
	Empty  []struct{}
	Nested map[string][]*struct {
		Number complex64
		Bytes  []byte
	}
	Set map[[2]int8]struct{}
}

func TestRandomValuesSurviveAndCutOnesFail(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for range 30 {
		generated, _ := quick.Value(reflect.TypeFor[mixed](), random)
		value := generated.Interface().(mixed)
		var copied mixed
		if err := NewCopier[mixed]().Copy(&copied, &value); err != nil || !reflect.DeepEqual(copied, value) || !reflect.DeepEqual(roundTrip(t, value), value) {
			t.Fatalf("%v changed: %v", value, err)
		}
		data, _ := Marshal(value)
		for range 20 {
			if _, err := Unmarshal(t.Context(), data[:random.Intn(len(data))]); !errors.Is(err, ErrDamaged) {
				t.Fatalf("got %v", err)
			}
		}
	}
}

type node struct {
	first      int
	next       *node
	toFirst    *int
	byName     map[string]any
	none, zero []int
	transient  chan int `codec:"-"`
	lock       sync.Mutex
	latest     atomic.Pointer[node]
}

func TestGraphsKeepTheirShape(t *testing.T) {
	n := &node{first: 7, byName: map[string]any{"typed nil": (*node)(nil)}, zero: []int{}, transient: make(chan int)}
	n.next, n.toFirst, n.byName["self"], n.byName["map"] = n, &n.first, n, n.byName
	n.latest.Store(n)
	n.lock.Lock()
	got := roundTrip(t, n)
	got.byName["new"] = true
	for what, holds := range map[string]bool{
		"a copy":          got != n && *got.toFirst == 7,
		"cycles":          got.next == got && got.byName["self"] == got && got.latest.Load() == got,
		"a shared map":    got.byName["map"].(map[string]any)["new"] == true,
		"a typed nil":     got.byName["typed nil"] == (*node)(nil),
		"nil, not empty":  got.none == nil && got.zero != nil,
		"what stays back": got.transient == nil && got.lock.TryLock(),
	} {
		if !holds {
			t.Errorf("lost: %s", what)
		}
	}
}

func TestStandardLibraryValues(t *testing.T) {
	for _, same := range []any{io.EOF, context.Canceled, context.DeadlineExceeded, time.Local, reflect.TypeFor[mixed](), netip.Addr{}} {
		if got := roundTrip(t, same); got != same {
			t.Errorf("%v has lost its identity", same)
		}
	}
	if now := time.Now(); roundTrip(t, now).String() != now.Round(0).String() {
		t.Error("a time keeps its monotonic clock")
	}
	for _, equal := range []any{time.Date(2020, 1, 2, 3, 4, 5, 6, time.FixedZone("x", 60)), big.NewInt(-5), errors.New("new")} {
		if got := roundTrip(t, equal); !reflect.DeepEqual(got, equal) {
			t.Errorf("got %v, want %v", got, equal)
		}
	}
}

func twice[T int | string](x T) T { return x + x }

func TestFunctionsThatCaptureNothing(t *testing.T) {
	got := roundTrip(t, []func(string) string{strings.ToUpper, twice[string], func(s string) string { return s + "!" }, nil})
	if got[0]("a")+got[1]("b")+got[2]("c") != "Abbc!" || got[3] != nil {
		t.Error("the functions differ")
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	type holder struct{ held any }
	ring := []any{nil}
	ring[0] = ring
	for want, value := range map[string]any{
		"codec_test.go:": func() int { return len(ring) },
		"a chan int cannot leave its process (in ": make(chan int),
		"unsafe.Pointer":            unsafe.Pointer(t),
		"memory.Reservation.budget": memory.NewBudget(1, "").Reserve(),
		"unique.Handle":             netip.MustParseAddr("192.0.2.1"),
		"made by reflection":        reflect.Zero(reflect.ArrayOf(1234, reflect.TypeFor[holder]())).Interface(),
		"holds itself":              ring,
	} {
		if _, err := Marshal(holder{value}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "holder.held") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestACopySharesOnlyWhatCannotTravel(t *testing.T) {
	type value struct {
		text    string
		numbers []int
		signal  chan int
		length  func() int
	}
	from := value{text: "abc", numbers: []int{1}, signal: make(chan int)}
	from.length = func() int { return len(from.text) }
	var to value
	if err := NewCopier[value]().Copy(&to, &from); err != nil {
		t.Fatal(err)
	}
	if unsafe.StringData(to.text) == unsafe.StringData(from.text) || &to.numbers[0] == &from.numbers[0] || to.signal != from.signal || to.length() != 3 {
		t.Errorf("got %v of %v", to, from)
	}
}
