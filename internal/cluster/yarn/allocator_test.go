package yarn

import (
	"testing"
	"time"
)

func TestAnOrderHoldsOutForItsHost(t *testing.T) {
	a := &allocator{running: map[int64]*order{}}
	place := func(host string) *order {
		o := &order{Host: host, priority: 1, firmUntil: time.Now().Add(time.Hour), granted: make(chan struct{})}
		a.waiting = append(a.waiting, o)
		return o
	}
	var last int64
	offer := func(hosts ...string) {
		var reply message
		for _, host := range hosts {
			last++
			reply = reply.With(3, message{}.With(containerID, message{}.WithNumber(3, last)).
				With(containerNode, message{}.With(1, host)).With(containerPriority, message{}.WithNumber(1, 1)))
		}
		a.take(reply)
	}
	east, west := place("east"), place("west")
	offer("north", "north", "north")
	if len(a.waiting) != 2 || len(a.releases) != 1 {
		t.Fatalf("%d orders wait and %d containers go back, want 2 and 1", len(a.waiting), len(a.releases))
	}
	offer("east")
	west.firmUntil = time.Time{}
	offer()
	if x, y := east.container.Text(containerNode, 1), west.container.Text(containerNode, 1); x != "east" || y != "north" || len(a.releases) != 2 {
		t.Errorf("the orders got %q and %q and %d containers go back, want east, north and 2", x, y, len(a.releases))
	}
}
