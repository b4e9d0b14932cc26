// Package mysqlserver answers MySQL's clients. Vitess speaks the protocol, and each connection is a session of the engine.
//
// What a client asks about the server, with SHOW, @@name or information_schema, becomes constants
// and inline tables in the plan, so the engine answers it like any other query.
package mysqlserver

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	"vitess.io/vitess/go/mysql"
	"vitess.io/vitess/go/vt/log"
	"vitess.io/vitess/go/vt/vtenv"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/serve"
)

// version tells clients which MySQL to expect.
const version = "8.4.0-gosql"

// Server is a serve.Server.
type Server struct {
	root        *engine.Engine
	security    serve.Security
	idleTimeout time.Duration
	env         *vtenv.Environment
	started     time.Time

	draining context.Context // ends when Drain begins
	drain    context.CancelFunc
	stopping context.Context // ends when Drain has waited long enough
	stop     context.CancelCauseFunc
	open     sync.WaitGroup // counts sockets

	lock        sync.Mutex
	connections map[uint32]*connection // that have logged in
}

// New returns a server whose sessions are siblings of root. It closes a connection that is idle for the timeout.
func New(root *engine.Engine, security serve.Security, idleTimeout time.Duration) (*Server, error) {
	log.SwapLogger(slog.New(slog.DiscardHandler)) // Vitess would report each client that hangs up.
	env, err := vtenv.New(vtenv.Options{MySQLServerVersion: version})
	s := &Server{root: root, security: security, idleTimeout: idleTimeout, env: env, started: time.Now(), connections: map[uint32]*connection{}}
	s.draining, s.drain = context.WithCancel(context.Background())
	s.stopping, s.stop = context.WithCancelCause(context.Background())
	return s, err
}

// Serve answers the clients of a listener until Drain.
func (s *Server) Serve(listener net.Listener) error {
	const readBuffer, flushDelay = 4 << 10, 100 * time.Millisecond
	defer listener.Close()
	defer context.AfterFunc(s.draining, func() { listener.Close() })()
	protocol, err := mysql.NewListenerWithConfig(mysql.ListenerConfig{
		Listener: sockets{listener, s}, AuthServer: password(s.security.Secret), Handler: handler{s},
		ConnReadBufferSize: readBuffer, FlushDelay: flushDelay,
	})
	if err != nil {
		return err
	}
	if protocol.Accept(); s.draining.Err() == nil {
		return net.ErrClosed
	}
	return nil
}

// Drain closes each connection once it is idle. When ctx ends, it cancels the statements that still run.
func (s *Server) Drain(ctx context.Context) {
	s.lock.Lock()
	s.drain()
	s.lock.Unlock()
	defer context.AfterFunc(ctx, func() { s.stop(errShutdown) })()
	s.open.Wait()
}

// sockets is a listener that gives only a *socket.
type sockets struct {
	net.Listener
	server *Server
}

func (l sockets) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	for err != nil && !errors.Is(err, net.ErrClosed) { // Such as too many open files, at which Vitess would stop for good.
		time.Sleep(100 * time.Millisecond)
		conn, err = l.Listener.Accept()
	}
	if err != nil {
		return nil, err
	}
	l.server.lock.Lock()
	defer l.server.lock.Unlock()
	if l.server.draining.Err() != nil {
		conn.Close()
		return nil, net.ErrClosed
	}
	l.server.open.Add(1)
	return newSocket(conn, l.server), nil
}

// connected returns the connections in the order in which they came.
func (s *Server) connected() []*connection {
	s.lock.Lock()
	defer s.lock.Unlock()
	return slices.SortedFunc(maps.Values(s.connections), func(a, b *connection) int { return int(a.wire.ID() - b.wire.ID()) })
}

// kill cancels a connection's statement and, unless onlyStatement, closes the connection.
func (s *Server) kill(id uint64, onlyStatement bool) error {
	for _, c := range s.connected() {
		if uint64(c.wire.ID()) != id {
			continue
		}
		if !onlyStatement {
			c.socket.end(errInterrupted)
		} else if interrupt := c.activity.Load().interrupt; interrupt != nil {
			interrupt(errInterrupted)
		}
		return nil
	}
	return newError(unknownThread, "There is no connection %d.", id)
}
