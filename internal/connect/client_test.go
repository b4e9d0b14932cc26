package connect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"
	"uuid"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/serve"
	"github.com/gosql/gosql/rdd"
)

// client has one session on a server of the test's own.
type client struct {
	pb.SparkConnectServiceClient
	t       *testing.T
	server  *Server
	address string
	id      string
}

func start(t *testing.T) client { return startWith(t, serve.Security{}, time.Hour) }

func startWith(t *testing.T, security serve.Security, idle time.Duration) client {
	cluster := must(rdd.NewContext(map[string]string{"spark.master": "local[2]"}))
	t.Cleanup(cluster.Stop)
	server := New(must(engine.New(cluster, map[string]string{"spark.sql.session.timeZone": "UTC", "spark.sql.warehouse.dir": t.TempDir()})), security, idle)
	listener := must(security.Listen(":0"))
	go func() {
		if err := server.Serve(listener); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { server.Drain(t.Context()) })
	return client{t: t, server: server, address: listener.Addr().String()}.dial(grpc.WithTransportCredentials(insecure.NewCredentials())).another()
}

func (c client) dial(options ...grpc.DialOption) client {
	// A fixed window keeps the transport from taking in what the client has not asked for.
	connection := must(grpc.NewClient(c.address, append(options, grpc.WithStaticStreamWindowSize(1<<16))...))
	c.t.Cleanup(func() { connection.Close() })
	c.SparkConnectServiceClient = pb.NewSparkConnectServiceClient(connection)
	return c
}

func (c client) another() client {
	c.id = uuid.New().String()
	return c
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// message reads the text form of a protobuf message.
func message[M any, P interface {
	*M
	proto.Message
}](format string, args ...any) P {
	m := P(new(M))
	return must(m, prototext.Unmarshal(fmt.Appendf(nil, format, args...), m))
}

func sqlPlan(text string) string { return fmt.Sprintf("sql { query: %q }", text) }

// begin starts a reattachable operation.
func (c client) begin(ctx context.Context, id, plan string) grpc.ServerStreamingClient[pb.ExecutePlanResponse] {
	return must(c.ExecutePlan(ctx, message[pb.ExecutePlanRequest](
		"session_id: %q operation_id: %q tags: %[2]q request_options { reattach_options { reattachable: true } } plan { %s }", c.id, id, plan)))
}

// readAll returns the rows of a stream as text, and then the condition of its error, if any.
func readAll(stream grpc.ServerStreamingClient[pb.ExecutePlanResponse]) string {
	var lines []string
	for {
		response, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return strings.Join(lines, "; ")
		} else if err != nil {
			return strings.Join(append(lines, details(err)["errorClass"]), "; ")
		}
		if data := response.GetArrowBatch().GetData(); data != nil {
			rows := must(decodeArrow(bytes.NewReader(data))).Rows
			for row := range rows.Len {
				var line []byte
				for _, column := range rows.Columns {
					line = append(function.Printer{Style: function.ShowStyle}.Append(line, column, row), ' ')
				}
				lines = append(lines, strings.TrimSpace(string(line)))
			}
		}
	}
}

func details(err error) map[string]string {
	for _, detail := range status.Convert(err).Details() {
		return detail.(*errdetails.ErrorInfo).Metadata
	}
	return map[string]string{"errorClass": status.Code(err).String()}
}

func (c client) run(plan string) string {
	return readAll(c.begin(c.t.Context(), uuid.New().String(), plan))
}

// want checks the rows of a relation.
func (c client) want(relation, want string) {
	c.t.Helper()
	if got := c.run("root { " + relation + " }"); got != want {
		c.t.Errorf("%s\ngives %q, want %q", relation, got, want)
	}
}

func (c client) command(format string, args ...any) {
	c.t.Helper()
	if got := c.run("command { " + fmt.Sprintf(format, args...) + " }"); got != "" {
		c.t.Fatalf("%s gives %s", format, got)
	}
}

func (c client) sql(text string) { c.command("sql_command { input { %s } }", sqlPlan(text)) }

func (c client) analyze(format string, args ...any) *pb.AnalyzePlanResponse {
	return must(c.AnalyzePlan(c.t.Context(), message[pb.AnalyzePlanRequest]("session_id: %q %s", c.id, fmt.Sprintf(format, args...))))
}

// session returns the client's session as the server has it, or nil.
func (c client) session() *session {
	c.server.lock.Lock()
	defer c.server.lock.Unlock()
	return c.server.sessions[sessionKey{id: c.id}]
}

func eventually(t *testing.T, holds func() bool) {
	for !holds() && t.Context().Err() == nil {
		time.Sleep(time.Millisecond)
	}
}
