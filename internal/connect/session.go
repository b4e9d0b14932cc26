package connect

import (
	"context"
	"crypto/sha256"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"uuid"

	"google.golang.org/protobuf/proto"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

type sessionKey struct{ user, id string }

// session is one client's.
type session struct {
	key      sessionKey
	serverID string // tells the client that this is still the session that it has been using
	engine   *engine.Engine
	ctx      context.Context // ends when the session does
	end      context.CancelCauseFunc
	users    sync.WaitGroup // its calls and running operations
	uploads  uploads
	appName  atomic.Pointer[string] // nil for the server's

	// The server's lock guards these.
	busy   int
	expiry *time.Timer

	lock        sync.Mutex
	operations  map[string]*operation
	persisted   map[spec.Tag]*persisted
	checkpoints map[string]checkpoint
	schemas     map[fingerprint]types.Schema  // that were inferred from text files
	created     map[fingerprint]spec.Relation // the tables of catalog.createTable
	pivots      map[fingerprint][]spec.Expr   // the values that were found for each
}

// request is what all requests have.
type request interface {
	GetSessionId() string
	GetUserContext() *pb.UserContext
	GetClientObservedServerSideSessionId() string
}

func errHandle(kind, format string, args ...any) error {
	return sqlerr.New("INVALID_HANDLE."+kind, format, args...)
}

var errSessionClosed = errHandle("SESSION_CLOSED", "The session has ended: it was stopped, it was idle for too long, or the server has stopped. Create another.")

// enter returns the session of a request, which it makes if need be. The caller must leave it.
func (s *Server) enter(r request) (*session, error) {
	key := sessionKey{r.GetUserContext().GetUserId(), r.GetSessionId()}
	if _, err := uuid.Parse(key.id); err != nil {
		return nil, errHandle("FORMAT", "The session ID %q is no UUID.", key.id)
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	found := s.sessions[key]
	switch known := r.GetClientObservedServerSideSessionId(); {
	case found == nil && known != "":
		return nil, errSessionClosed
	case found == nil:
		found = s.newSession(key)
	case known != "" && known != found.serverID:
		return nil, errHandle("SESSION_CHANGED", "The session %s is not the one that this client has been using. Create another.", key.id)
	}
	found.busy++
	found.users.Add(1)
	return found, nil
}

func (s *Server) newSession(key sessionKey) *session {
	made := &session{
		key: key, serverID: uuid.New().String(), engine: s.root.Sibling(),
		operations: map[string]*operation{}, persisted: map[spec.Tag]*persisted{}, checkpoints: map[string]checkpoint{},
		schemas: map[fingerprint]types.Schema{}, created: map[fingerprint]spec.Relation{}, pivots: map[fingerprint][]spec.Expr{},
	}
	made.uploads.budget = s.root.Context().Budget()
	made.ctx, made.end = context.WithCancelCause(context.Background())
	made.expiry = time.AfterFunc(s.idleTimeout, func() {
		s.lock.Lock()
		defer s.lock.Unlock()
		if made.busy == 0 {
			s.close(made)
		}
	})
	s.sessions[key] = made
	return made
}

func (s *Server) leave(used *session) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if used.busy--; used.busy == 0 && used.ctx.Err() == nil {
		used.expiry.Reset(s.idleTimeout)
	}
	used.users.Done()
}

// within answers a request in its session, under a context that ends with the call or the session.
func within[Response any](ctx context.Context, s *Server, r request, answer func(context.Context, *session) (Response, error)) (none Response, _ error) {
	used, err := s.enter(r)
	if err != nil {
		return none, err
	}
	defer s.leave(used)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(used.ctx, func() { cancel(errSessionClosed) })()
	return answer(ctx, used)
}

// close cancels a session's work, and frees what it holds once that has ended. The caller holds the server's lock.
func (s *Server) close(ending *session) {
	if s.sessions[ending.key] != ending {
		return
	}
	delete(s.sessions, ending.key)
	ending.expiry.Stop()
	ending.end(errSessionClosed)
	s.closing.Go(func() {
		ending.users.Wait()
		for _, op := range ending.allOperations() {
			op.release()
		}
		for _, kept := range ending.checkpoints {
			kept.rows.Drop()
		}
		ending.engine.Close()
		ending.uploads.discard()
	})
}

func (s *Server) closeSessions() {
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, open := range s.sessions {
		s.close(open)
	}
}

// ReleaseSession ends a session.
func (s *Server) ReleaseSession(_ context.Context, r *pb.ReleaseSessionRequest) (*pb.ReleaseSessionResponse, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	response := &pb.ReleaseSessionResponse{SessionId: r.SessionId}
	if found := s.sessions[sessionKey{r.GetUserContext().GetUserId(), r.SessionId}]; found != nil {
		response.ServerSideSessionId = found.serverID
		s.close(found)
	}
	return response, nil
}

// CloneSession is refused.
func (*Server) CloneSession(context.Context, *pb.CloneSessionRequest) (*pb.CloneSessionResponse, error) {
	return nil, sqlerr.Unsupported("cloning a session")
}

func (s *session) allOperations() []*operation {
	s.lock.Lock()
	defer s.lock.Unlock()
	return slices.Collect(maps.Values(s.operations))
}

// fingerprint tells one DataFrame of a client from all others.
type fingerprint [sha256.Size]byte

func fingerprintOf(m proto.Message) fingerprint {
	encoded, _ := proto.MarshalOptions{Deterministic: true}.Marshal(m) // It has been unmarshaled.
	return sha256.Sum256(encoded)
}

// remember returns what find gave when it was last asked of a DataFrame. A client sends its whole plan for each action
// and each look at a schema, and that should not read the data again and again.
func (s *session) remember[T any](known map[fingerprint]T, of *pb.Relation, find func() (T, error)) (T, error) {
	const most = 256
	key := fingerprintOf(of)
	s.lock.Lock()
	value, ok := known[key]
	s.lock.Unlock()
	if ok {
		return value, nil
	}
	value, err := find()
	if err == nil && tagOf(of) != 0 {
		s.lock.Lock()
		defer s.lock.Unlock()
		if len(known) == most {
			clear(known)
		}
		known[key] = value
	}
	return value, err
}
