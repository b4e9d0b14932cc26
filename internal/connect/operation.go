package connect

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"google.golang.org/grpc"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/sqlerr"
)

const (
	// mostUnsent is how many bytes an operation may be ahead of its stream.
	mostUnsent = 4 << 20
	// mostResent is how many bytes are kept once they are sent, for a client whose stream broke with them under way.
	mostResent = 32 << 20
	// reattachTime is how long an operation goes on without a stream.
	reattachTime = 5 * time.Second
	// memoryTime is how long it is known after that. That outlasts a client's retries, which would run an unknown one again.
	memoryTime = 15 * time.Minute
	// smallOutcome is how many bytes of a finished operation are kept that long.
	smallOutcome = 16 << 10
)

type responseStream = grpc.ServerStreamingServer[pb.ExecutePlanResponse]

// operation is a plan that runs, and its responses, which are numbered from 0. One stream at a time reads them.
type operation struct {
	id           string
	session      *session
	tags         []string
	reattachable bool
	cancel       context.CancelCauseFunc

	lock        sync.Mutex
	changed     chan struct{} // is closed and replaced at each change
	kept        []*pb.ExecutePlanResponse
	first, next int // the numbers of kept[0], and of the response to send next
	ended       bool
	released    bool
	err         error // takes the place of all that is unsent
	streams     int   // how many have attached; only the last may read
	detached    *time.Timer
}

func (o *operation) signal() {
	close(o.changed)
	o.changed = make(chan struct{})
}

// wait gives up the lock until something changes.
func (o *operation) wait(ctx context.Context) error {
	changed := o.changed
	o.lock.Unlock()
	defer o.lock.Lock()
	select {
	case <-changed:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func sizeOf(responses []*pb.ExecutePlanResponse) (bytes int) {
	for _, r := range responses {
		bytes += len(r.GetArrowBatch().GetData()) + len(r.GetSqlCommandResult().GetRelation().GetLocalRelation().GetData())
	}
	return bytes
}

// add queues a response. It waits while the client is behind.
func (o *operation) add(ctx context.Context, response *pb.ExecutePlanResponse) error {
	o.lock.Lock()
	defer o.lock.Unlock()
	for o.err == nil && sizeOf(o.kept[o.next-o.first:]) > mostUnsent {
		if err := o.wait(ctx); err != nil {
			return err
		}
	}
	if o.err != nil {
		return o.err
	}
	response.SessionId, response.ServerSideSessionId = o.session.key.id, o.session.serverID
	response.OperationId, response.ResponseId = o.id, strconv.Itoa(o.first+len(o.kept))
	o.kept = append(o.kept, response)
	o.signal()
	return nil
}

// end says that no response follows. The error, if any, is the client's at once.
func (o *operation) end(err error) {
	o.lock.Lock()
	defer o.lock.Unlock()
	if o.ended = true; o.err == nil {
		o.err = err
	}
	o.signal()
}

// forgetBefore drops the responses before a number, as far as they have been sent.
func (o *operation) forgetBefore(number int) {
	if count := min(number, o.next) - o.first; count > 0 {
		o.kept, o.first = slices.Delete(o.kept, 0, count), o.first+count
	}
}

// abort stops the work and drops the responses.
func (o *operation) abort(cause error) {
	o.cancel(cause)
	if o.kept, o.first = nil, o.next; o.err == nil {
		o.err = cause
	}
	o.signal()
}

var errCanceled = sqlerr.New("OPERATION_CANCELED", "The operation has been canceled.")

// interrupt cancels the work, and reports whether there was any. The client hears of it once that has stopped.
func (o *operation) interrupt() bool {
	o.lock.Lock()
	defer o.lock.Unlock()
	o.cancel(errCanceled)
	return !o.ended
}

// release ends the operation for good.
func (o *operation) release() {
	o.lock.Lock()
	if o.released = true; o.detached != nil {
		o.detached.Stop()
	}
	o.abort(errCanceled)
	o.lock.Unlock()
	o.session.lock.Lock()
	defer o.session.lock.Unlock()
	if o.session.operations[o.id] == o {
		delete(o.session.operations, o.id)
	}
}

// send gives a stream the responses from a number on, until they end or another stream takes over.
func (o *operation) send(stream responseStream, from int) error {
	o.lock.Lock()
	defer o.lock.Unlock()
	if o.err == nil && (from < o.first || from > o.first+len(o.kept)) {
		return sqlerr.New("INVALID_CURSOR.POSITION_NOT_AVAILABLE", "The responses that the client has missed are no longer kept. Run the query again.")
	} else if o.err == nil {
		o.next = from
	}
	o.streams++
	turn := o.streams
	o.signal()
	defer o.detach(turn)
	for {
		var err error
		switch {
		case o.streams != turn:
			return sqlerr.New("INVALID_CURSOR.DISCONNECTED", "Another stream has attached to the operation.")
		case o.err != nil:
			return o.err
		case o.next < o.first+len(o.kept):
			response := o.take()
			o.lock.Unlock()
			err = stream.Send(response)
			o.lock.Lock()
		case o.ended:
			return nil
		default:
			err = o.wait(stream.Context())
		}
		if err != nil {
			return err
		}
	}
}

func (o *operation) take() *pb.ExecutePlanResponse {
	response := o.kept[o.next-o.first]
	o.next++
	for o.first < o.next && (!o.reattachable || sizeOf(o.kept[:o.next-o.first]) > mostResent) {
		o.forgetBefore(o.first + 1)
	}
	o.signal()
	return response
}

// detach starts the time within which another stream must come, unless one has.
func (o *operation) detach(turn int) {
	unlessAttached := func(after time.Duration, act func()) {
		if o.detached != nil {
			o.detached.Stop()
		}
		o.detached = time.AfterFunc(after, func() {
			o.lock.Lock()
			defer o.lock.Unlock()
			if o.streams == turn && !o.released {
				act()
			}
		})
	}
	if o.streams != turn || o.released {
		return
	}
	unlessAttached(reattachTime, func() {
		if !o.ended || sizeOf(o.kept) > smallOutcome {
			o.abort(errHandle("OPERATION_ABANDONED", "The operation was given up, because its client was away for %v.", reattachTime))
		}
		unlessAttached(memoryTime, func() { go o.release() })
	})
}
