// Package connect serves Spark Connect, the gRPC protocol of PySpark and other clients.
//
// It translates each request to planner/spec, and hands that to the engine of the client's session.
// A Server is safe for concurrent use.
package connect

import (
	"context"
	"errors"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/serve"
)

const (
	// largestMessage is the limit of Spark's server and of PySpark.
	largestMessage = 128 << 20
	// afterword is how long a draining server waits for the small calls with which a client ends an action.
	afterword = time.Second
)

// Server is a serve.Server.
type Server struct {
	pb.UnimplementedSparkConnectServiceServer
	root        *engine.Engine
	security    serve.Security
	idleTimeout time.Duration
	grpc        *grpc.Server
	lastCall    atomic.Pointer[time.Time] // when it ended

	lock     sync.Mutex
	sessions map[sessionKey]*session
	draining bool
	working  sync.WaitGroup // operations, until they have ended and no stream reads them
	closing  sync.WaitGroup // sessions
}

// New returns a server whose sessions are siblings of an engine, and end when they have been idle for some time.
func New(root *engine.Engine, security serve.Security, idleTimeout time.Duration) *Server {
	s := &Server{root: root, security: security, idleTimeout: idleTimeout, sessions: map[sessionKey]*session{}}
	options := []grpc.ServerOption{
		grpc.MaxRecvMsgSize(largestMessage),
		grpc.WaitForHandlers(true),
		grpc.WriteBufferSize(256 << 10),
		// Pings find a client whose machine has gone without closing its connection.
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 30 * time.Second, Timeout: time.Minute}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 5 * time.Second, PermitWithoutStream: true}),
		grpc.InTapHandle(func(ctx context.Context, info *tap.Info) (context.Context, error) { return ctx, s.admit(info.Header) }),
		grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (response any, _ error) {
			err := s.call(func() (err error) {
				response, err = handle(ctx, request)
				return err
			})
			return response, err
		}),
		grpc.StreamInterceptor(func(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
			return s.call(func() error { return handle(service, stream) })
		}),
	}
	if security.TLS != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(security.TLS)))
	}
	s.grpc = grpc.NewServer(options...)
	pb.RegisterSparkConnectServiceServer(s.grpc, s)
	return s
}

// admit checks a call's token, before any of its messages is read.
func (s *Server) admit(header metadata.MD) error {
	token := strings.TrimPrefix(strings.Join(header.Get("authorization"), ""), "Bearer ")
	if !s.security.Admits(token) {
		return status.Error(codes.Unauthenticated, "The token is missing or wrong. Give it as in sc://HOST:PORT/;token=SECRET")
	}
	return nil
}

func (s *Server) call(handle func() error) error {
	defer s.noteCall()
	return statusOf(contained(handle))
}

func (s *Server) noteCall() { s.lastCall.Store(new(time.Now())) }

// Serve answers the clients of a listener.
func (s *Server) Serve(listener net.Listener) error {
	if err := s.grpc.Serve(listener); !errors.Is(err, grpc.ErrServerStopped) {
		return err
	}
	return nil
}

// Drain refuses new operations, and stops once the others have ended and been read, or when ctx ends.
func (s *Server) Drain(ctx context.Context) {
	s.lock.Lock()
	s.draining = true
	s.lock.Unlock()
	finished := make(chan struct{})
	go func() {
		s.working.Wait()
		close(finished)
	}()
	select {
	case <-finished:
		if last := s.lastCall.Load(); last != nil {
			time.Sleep(afterword - time.Since(*last))
		}
	case <-ctx.Done():
	}
	s.closeSessions()
	// The clients of cancelled operations get a moment to learn of that.
	abrupt := time.AfterFunc(afterword, s.grpc.Stop)
	defer abrupt.Stop()
	s.grpc.GracefulStop()
	s.closeSessions()
	s.closing.Wait()
}
