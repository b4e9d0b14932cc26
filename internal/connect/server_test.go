package connect

import (
	"bytes"
	"context"
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/serve"
)

var endless = "root { " + sqlPlan("SELECT max(xxhash64(id)) FROM range(1000000000000000)") + " }"

func TestSessionsAreApart(t *testing.T) {
	a := start(t)
	b := a.another()
	a.sql("CREATE TEMP VIEW mine AS SELECT 1")
	must(a.Config(t.Context(), message[pb.ConfigRequest]("session_id: %q operation { set { pairs { key: 'spark.sql.ansi.enabled' value: 'false' } } }", a.id)))
	a.want(sqlPlan("SELECT 1 / 0 FROM mine"), "NULL")
	b.want(sqlPlan("SELECT 1 / 0"), "DIVIDE_BY_ZERO")
	b.want(sqlPlan("SELECT * FROM mine"), "TABLE_OR_VIEW_NOT_FOUND")
}

func TestAnIdleSessionEnds(t *testing.T) {
	c := startWith(t, serve.Security{}, 20*time.Millisecond)
	known := c.analyze("spark_version {}").ServerSideSessionId
	eventually(t, func() bool { return c.session() == nil })
	_, err := c.AnalyzePlan(t.Context(), message[pb.AnalyzePlanRequest]("session_id: %q client_observed_server_side_session_id: %q spark_version {}", c.id, known))
	if got := details(err)["errorClass"]; got != "INVALID_HANDLE.SESSION_CLOSED" {
		t.Errorf("got %s", got)
	}
}

// running waits until the server knows an operation.
func (c client) running(id string) {
	eventually(c.t, func() bool {
		s := c.session()
		return s != nil && s.operation(id) != nil
	})
}

func TestInterrupt(t *testing.T) {
	c := start(t)
	first, second := c.begin(t.Context(), "first", endless), c.begin(t.Context(), "second", endless)
	c.running("first")
	c.running("second")
	response := must(c.Interrupt(t.Context(), message[pb.InterruptRequest]("session_id: %q interrupt_type: INTERRUPT_TYPE_TAG operation_tag: 'first'", c.id)))
	if got := readAll(first); got != "OPERATION_CANCELED" || !slices.Equal(response.InterruptedIds, []string{"first"}) {
		t.Errorf("got %s for %v", got, response.InterruptedIds)
	}
	must(c.ReleaseSession(t.Context(), &pb.ReleaseSessionRequest{SessionId: c.id}))
	if got := readAll(second); got != "INVALID_HANDLE.SESSION_CLOSED" {
		t.Errorf("got %s", got)
	}
}

func TestABrokenStreamGoesOnWhereItWas(t *testing.T) {
	const rows = 3_000_000
	c := start(t)
	ctx, breakStream := context.WithCancel(t.Context())
	stream, next := c.begin(ctx, "long", "root { range { end: 3000000 step: 1 } }"), int64(0)
	for {
		response := must(stream.Recv())
		if response.GetResultComplete() != nil {
			break
		}
		for _, id := range must(decodeArrow(bytes.NewReader(response.GetArrowBatch().Data))).Rows.Columns[0].Values[int64]() {
			if id != next {
				t.Fatalf("got %d, want %d", id, next)
			}
			next++
		}
		breakStream()
		ctx, breakStream = context.WithCancel(t.Context())
		stream = must(c.ReattachExecute(ctx, &pb.ReattachExecuteRequest{SessionId: c.id, OperationId: "long", LastResponseId: &response.ResponseId}))
	}
	breakStream()
	if got := readAll(c.begin(t.Context(), "long", endless)); next != rows || got != "INVALID_HANDLE.OPERATION_ALREADY_EXISTS" {
		t.Errorf("got %d rows, and then %s", next, got)
	}
	must(c.ReleaseExecute(t.Context(), &pb.ReleaseExecuteRequest{SessionId: c.id, OperationId: "long"}))
	if c.session().operation("long") != nil {
		t.Error("the released operation is kept")
	}
}

// stalled is a stream whose client reads one response, and then none until it vanishes.
type stalled struct {
	responseStream
	ctx context.Context
}

func (s stalled) Context() context.Context { return s.ctx }

func (s stalled) Send(*pb.ExecutePlanResponse) error {
	<-s.ctx.Done()
	return s.ctx.Err()
}

func TestAnOperationWaitsForItsClientButNotForever(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		work, cancel := context.WithCancelCause(t.Context())
		op := &operation{id: "op", session: &session{}, reattachable: true, cancel: cancel, changed: make(chan struct{})}
		op.session.operations = map[string]*operation{"op": op}
		batch, made := &pb.ExecutePlanResponse_ArrowBatch_{ArrowBatch: &pb.ExecutePlanResponse_ArrowBatch{Data: make([]byte, batchBytes)}}, 0
		go func() {
			for op.add(work, &pb.ExecutePlanResponse{ResponseType: batch}) == nil {
				made++
			}
		}()
		client, vanish := context.WithTimeout(t.Context(), time.Hour)
		defer vanish()
		_ = op.send(stalled{ctx: client}, 0)
		if synctest.Wait(); made > 2+mostUnsent/batchBytes || work.Err() != nil {
			t.Errorf("it made %d batches, and then %v", made, work.Err())
		}
		time.Sleep(reattachTime + time.Second)
		err := statusOf(op.send(stalled{ctx: client}, 0))
		op.lock.Lock()
		kept := len(op.kept)
		op.lock.Unlock()
		if work.Err() == nil || kept > 0 || details(err)["errorClass"] != "INVALID_HANDLE.OPERATION_ABANDONED" {
			t.Errorf("the work has %v and %d responses, and a late client gets %v", work.Err(), kept, err)
		}
		if time.Sleep(2 * memoryTime); op.session.operation("op") != nil {
			t.Error("it is never forgotten")
		}
	})
}

func TestDrainFinishesWhatHasBegun(t *testing.T) {
	c := start(t)
	large := c.begin(t.Context(), "large", "root { "+sqlPlan("SELECT repeat('x', 1000) FROM range(20000)")+" }")
	forever := c.begin(t.Context(), "forever", endless)
	c.running("large")
	c.running("forever")
	grace, endGrace := context.WithCancel(t.Context())
	drained := make(chan struct{})
	go func() {
		c.server.Drain(grace)
		close(drained)
	}()
	eventually(t, func() bool { return c.run("root { "+sqlPlan("SELECT 1")+" }") == "Unavailable" })
	if got := len(readAll(large)); got != 20000*len("; ")+20000*1000-len("; ") {
		t.Errorf("got %d bytes", got)
	}
	endGrace()
	if got := readAll(forever); got != "INVALID_HANDLE.SESSION_CLOSED" {
		t.Errorf("got %s", got)
	}
	<-drained
}

func TestTLSAndTheToken(t *testing.T) {
	certified := httptest.NewTLSServer(nil) // for its certificate
	certified.Close()
	plain := startWith(t, serve.Security{Secret: "word", TLS: &tls.Config{Certificates: certified.TLS.Certificates}}, time.Hour)
	secure := plain.dial(grpc.WithTransportCredentials(credentials.NewTLS(certified.Client().Transport.(*http.Transport).TLSClientConfig)))
	for _, attempt := range []struct {
		client
		token, want string
	}{{secure, "word", "1"}, {secure, "", "Unauthenticated"}, {secure, "wordy", "Unauthenticated"}, {plain, "word", "Unavailable"}} {
		ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+attempt.token)
		stream, err := attempt.ExecutePlan(ctx, message[pb.ExecutePlanRequest]("session_id: %q plan { root { %s } }", plain.id, sqlPlan("SELECT 1")))
		got := details(err)["errorClass"]
		if err == nil {
			got = readAll(stream)
		}
		if got != attempt.want {
			t.Errorf("the token %q gives %s, want %s", attempt.token, got, attempt.want)
		}
	}
}
