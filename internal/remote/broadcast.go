package remote

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"weak"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/scheduler"
	"github.com/gosql/gosql/internal/wire"
)

// broadcastEncodings lets the executors that ask for a broadcast at about one time share its bytes.
type broadcastEncodings struct {
	mu   sync.Mutex
	byID map[int64]weak.Pointer[encoding]
}

type encoding struct{ bytes func() ([]byte, error) }

func (all *broadcastEncodings) of(b *scheduler.Broadcast) *encoding {
	all.mu.Lock()
	defer all.mu.Unlock()
	shared, value := all.byID[b.ID].Value(), b.Value()
	if shared == nil || value == nil {
		shared = &encoding{sync.OnceValues(func() ([]byte, error) { return codec.Marshal(value) })}
	}
	if value != nil {
		if all.byID == nil {
			all.byID = map[int64]weak.Pointer[encoding]{}
		}
		all.byID[b.ID] = weak.Make(shared)
	}
	return shared
}

func (all *broadcastEncodings) forget(id int64) {
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.byID, id)
}

func (d *Driver) serveBroadcast(stream *wire.Stream) error {
	id, err := receive[int64](context.Background(), stream)
	if err != nil {
		return err
	}
	shared := d.broadcasts.of(d.scheduler.FindBroadcast(id))
	defer runtime.KeepAlive(shared)
	data, err := shared.bytes()
	if err != nil {
		return err
	}
	return stream.Send(data)
}

// broadcastCopy is an executor's.
type broadcastCopy struct {
	*scheduler.Broadcast
	reservation *memory.Reservation
}

type fetchOnce = func() (broadcastCopy, error)

func (e *Executor) findBroadcast(id int64) (*scheduler.Broadcast, error) {
	fetch, _ := e.broadcasts.LoadOrStore(id, sync.OnceValues(func() (broadcastCopy, error) {
		value, size, err := e.fetchBroadcast(id)
		fetched := broadcastCopy{scheduler.NewBroadcast(id, value), e.budget.Reserve()}
		if value == nil { // Failed or released: nothing to keep.
			e.broadcasts.Delete(id)
		} else if !fetched.reservation.TryResize(size) {
			fetched.reservation.Resize(size)
		}
		return fetched, err
	}))
	fetched, err := fetch.(fetchOnce)()
	return fetched.Broadcast, err
}

func (e *Executor) fetchBroadcast(id int64) (value any, size int64, err error) {
	request, _ := codec.Marshal(id) // It is sure to encode.
	data, err := e.driver.Call(context.Background(), broadcasting, request)
	if err != nil {
		return nil, 0, fmt.Errorf("cannot fetch a broadcast: %w", err)
	}
	value, err = codec.Unmarshal(e.decoding, data)
	return value, int64(len(data)), err
}

type forgetBroadcast struct{ id int64 }

func (o forgetBroadcast) carryOut(e *Executor) {
	if fetch, ok := e.broadcasts.LoadAndDelete(o.id); ok {
		go func() {
			fetched, _ := fetch.(fetchOnce)() // After an error it has no value.
			if holder, ok := fetched.Value().(scheduler.Holder); ok {
				holder.FreeCopy()
			}
			fetched.reservation.Release()
		}()
	}
}
