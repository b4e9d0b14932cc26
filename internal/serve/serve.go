// Package serve has what the servers of gosql serve have in common: who may
// listen where, and how they stop.
package serve

import (
	"context"
	"net"
	"sync"
	"time"
)

// Server speaks one protocol.
type Server interface {
	// Serve answers the clients of a listener, which it closes. It returns nil if Drain ends it.
	Serve(net.Listener) error
	// Drain refuses new work and waits for what is running, which it cancels when ctx ends.
	// When it returns, no statement runs and every session is closed.
	Drain(ctx context.Context)
}

// Endpoint is a server, and where it listens.
type Endpoint struct {
	Server   Server
	Listener net.Listener
}

// Run serves until ctx ends or a server fails, and then drains all servers for at most a grace period.
func Run(ctx context.Context, grace time.Duration, endpoints ...Endpoint) (err error) {
	ended := make(chan error, len(endpoints))
	for _, e := range endpoints {
		go func() { ended <- e.Server.Serve(e.Listener) }()
	}
	select {
	case <-ctx.Done():
	case err = <-ended:
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	var draining sync.WaitGroup
	for _, e := range endpoints {
		draining.Go(func() { e.Server.Drain(ctx) })
	}
	draining.Wait()
	return err
}
