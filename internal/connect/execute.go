package connect

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"uuid"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/sqlerr"
)

// ExecutePlan starts an operation, and streams its responses.
func (s *Server) ExecutePlan(r *pb.ExecutePlanRequest, stream responseStream) error {
	used, err := s.enter(r)
	if err != nil {
		return err
	}
	defer s.leave(used)
	ctx, cancel := context.WithCancelCause(used.ctx)
	op := &operation{id: cmp.Or(r.GetOperationId(), uuid.New().String()), session: used, tags: r.Tags, cancel: cancel, changed: make(chan struct{})}
	run := &execution{translator: newTranslator(ctx, used), operation: op}
	for _, option := range r.RequestOptions {
		op.reattachable = op.reattachable || option.GetReattachOptions().GetReattachable()
		run.chunks = run.chunks || option.GetResultChunkingOptions().GetAllowArrowBatchChunking()
	}
	if err := s.begin(op); err != nil {
		cancel(nil)
		return err
	}
	defer s.working.Done()
	defer s.noteCall() // Drain reads it as soon as the work is done.
	s.working.Go(func() {
		defer s.leave(used)
		defer cancel(nil)
		err := contained(func() error { return run.plan(r.Plan) })
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		op.end(err)
	})
	if !op.reattachable {
		defer op.release()
	}
	return op.send(stream, 0)
}

// begin counts an operation among the work of the server and of its session.
func (s *Server) begin(op *operation) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	op.session.lock.Lock()
	defer op.session.lock.Unlock()
	switch {
	case s.draining:
		return status.Error(codes.Unavailable, "The server is shutting down.")
	case op.session.operations[op.id] != nil:
		return errHandle("OPERATION_ALREADY_EXISTS", "The session has an operation %s already.", op.id)
	}
	op.session.operations[op.id] = op
	op.session.busy++
	op.session.users.Add(1)
	s.working.Add(1)
	return nil
}

func (s *session) operation(id string) *operation {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.operations[id]
}

// numberAfter returns the number of the response after the one with an ID.
func numberAfter(id string) (int, error) {
	number, err := strconv.Atoi(id)
	if err != nil {
		return 0, sqlerr.New("INVALID_CURSOR.POSITION_NOT_FOUND", "No response has the ID %q.", id)
	}
	return number + 1, nil
}

// ReattachExecute goes on with the responses of an operation whose stream has broken.
func (s *Server) ReattachExecute(r *pb.ReattachExecuteRequest, stream responseStream) error {
	used, err := s.enter(r)
	if err != nil {
		return err
	}
	defer s.leave(used)
	op := used.operation(r.OperationId)
	if op == nil {
		return errHandle("OPERATION_NOT_FOUND", "The session has no operation %s.", r.OperationId)
	} else if !op.reattachable {
		return sqlerr.New("INVALID_CURSOR.NOT_REATTACHABLE", "The operation was not started as reattachable.")
	}
	from, err := numberAfter(cmp.Or(r.GetLastResponseId(), "-1"))
	if err != nil {
		return err
	}
	return op.send(stream, from)
}

// ReleaseExecute drops the responses that a client has got, or the whole operation.
func (s *Server) ReleaseExecute(_ context.Context, r *pb.ReleaseExecuteRequest) (*pb.ReleaseExecuteResponse, error) {
	s.lock.Lock()
	used := s.sessions[sessionKey{r.GetUserContext().GetUserId(), r.SessionId}]
	s.lock.Unlock()
	response := &pb.ReleaseExecuteResponse{SessionId: r.SessionId}
	if used == nil { // Clients release in the background, perhaps after they have ended the session.
		return response, nil
	}
	response.ServerSideSessionId = used.serverID
	op := used.operation(r.OperationId)
	if op == nil {
		return response, nil
	}
	if response.OperationId = &r.OperationId; r.GetReleaseUntil() == nil {
		op.release()
		return response, nil
	}
	end, err := numberAfter(r.GetReleaseUntil().ResponseId)
	op.lock.Lock()
	defer op.lock.Unlock()
	op.forgetBefore(end)
	return response, err
}

// Interrupt cancels some of a session's operations.
func (s *Server) Interrupt(ctx context.Context, r *pb.InterruptRequest) (*pb.InterruptResponse, error) {
	return within(ctx, s, r, func(_ context.Context, used *session) (*pb.InterruptResponse, error) {
		response := &pb.InterruptResponse{SessionId: used.key.id, ServerSideSessionId: used.serverID}
		for _, op := range used.allOperations() {
			var chosen bool
			switch r.InterruptType {
			case pb.InterruptRequest_INTERRUPT_TYPE_ALL:
				chosen = true
			case pb.InterruptRequest_INTERRUPT_TYPE_TAG:
				chosen = slices.Contains(op.tags, r.GetOperationTag())
			case pb.InterruptRequest_INTERRUPT_TYPE_OPERATION_ID:
				chosen = op.id == r.GetOperationId()
			}
			if chosen && op.interrupt() {
				response.InterruptedIds = append(response.InterruptedIds, op.id)
			}
		}
		return response, nil
	})
}

// execution carries out the plan of an operation.
type execution struct {
	*translator
	operation *operation
	chunks    bool // the client takes an Arrow batch in several messages
}

func (x *execution) respond(response *pb.ExecutePlanResponse) error {
	return x.operation.add(x.ctx, response)
}

func (x *execution) plan(plan *pb.Plan) (err error) {
	x.ctx = engine.WithDescription(x.ctx, describe(plan.ProtoReflect()))
	switch op := plan.GetOpType().(type) {
	case *pb.Plan_Root:
		err = x.query(op.Root)
	case *pb.Plan_Command:
		err = x.command(op.Command)
	default:
		err = refusal(plan)
	}
	if err == nil {
		err = x.sendObservations()
	}
	if err != nil || !x.operation.reattachable {
		return err
	}
	return x.respond(&pb.ExecutePlanResponse{ResponseType: &pb.ExecutePlanResponse_ResultComplete_{ResultComplete: &pb.ExecutePlanResponse_ResultComplete{}}})
}

// chosen returns the field that is set in a message's oneof, or nil.
func chosen(m protoreflect.Message) protoreflect.FieldDescriptor {
	if choices := m.Descriptor().Oneofs(); choices.Len() > 0 && !choices.Get(0).IsSynthetic() {
		return m.WhichOneof(choices.Get(0))
	}
	return nil
}

// describe names a plan for the job page by its steps, from its first source on, as in "read → filter → aggregate".
func describe(m protoreflect.Message) string {
	var steps []string
	for m != nil {
		if query, ok := m.Interface().(*pb.SQL); ok {
			steps[len(steps)-1] = query.Query
		}
		var next protoreflect.Message
		if field := chosen(m); field != nil && field.Message() != nil {
			if next = m.Get(field).Message(); m.Descriptor().Name() == "Relation" || m.Descriptor().Name() == "Command" {
				steps = append(steps, string(field.Name()))
			}
		}
		for _, name := range []protoreflect.Name{"input", "left", "left_input", "root", "relation"} {
			if field := m.Descriptor().Fields().ByName(name); field != nil && field.Message() != nil && m.Has(field) {
				next = m.Get(field).Message()
			}
		}
		m = next
	}
	slices.Reverse(steps)
	return strings.Join(steps, " → ")
}
