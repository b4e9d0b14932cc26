// Package wire connects the processes of one application, over gRPC.
//
// Both ends of a connection prove by TLS 1.3 that they know the application's secret.
// A Stream carries messages of any size, in chunks that are checksummed and, between
// machines, compressed. A writer waits while its reader is a window behind.
package wire

import (
	"context"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
)

const (
	service = "gosql.Wire"
	// window is how much of one stream may be on its way.
	window = 2 << 20
)

// Network is what the processes of an application agree on.
type Network struct {
	Secret Secret
	// A silent peer is pinged after Heartbeat, and given up once it has not answered for Timeout.
	Heartbeat, Timeout time.Duration
}

// Handlers has what serves each kind of stream. A stream ends when its handler returns, and the caller gets the error's text.
type Handlers map[string]func(*Stream) error

// Server takes streams.
type Server struct {
	server *grpc.Server
	port   int
}

// Listen serves on a host's port, or on a free one if that is "0".
func (n Network) Listen(host, port string, handlers Handlers) (*Server, error) {
	config, err := n.Secret.tlsConfig()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, err
	}
	server := grpc.NewServer(
		grpc.Creds(credentials.NewTLS(config)), grpc.ForceServerCodecV2(chunkCodec{}),
		grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(8*window),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: n.Heartbeat, Timeout: n.Timeout}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Millisecond, PermitWithoutStream: true}),
	)
	description := &grpc.ServiceDesc{ServiceName: service}
	for kind, handle := range handlers {
		description.Streams = append(description.Streams, grpc.StreamDesc{
			StreamName: kind, ServerStreams: true, ClientStreams: true,
			Handler: func(_ any, stream grpc.ServerStream) error { return handle(&Stream{chunks: stream}) },
		})
	}
	server.RegisterService(description, nil)
	go func() { _ = server.Serve(listener) }() // It ends at Close.
	return &Server{server: server, port: listener.Addr().(*net.TCPAddr).Port}, nil
}

// Port returns the port on which the server listens.
func (s *Server) Port() int { return s.port }

// Close breaks all streams.
func (s *Server) Close() { s.server.Stop() }

// Client opens streams to one server.
type Client struct{ conn *grpc.ClientConn }

// Dial returns a client that connects when it is first used.
func (n Network) Dial(address string) (*Client, error) {
	config, err := n.Secret.tlsConfig()
	if err != nil {
		return nil, err
	}
	conn, err := grpc.NewClient("passthrough:///"+address,
		grpc.WithTransportCredentials(credentials.NewTLS(config)), grpc.WithAuthority(certifiedName), grpc.WithNoProxy(), grpc.WithDisableRetry(),
		grpc.WithDefaultCallOptions(grpc.ForceCodecV2(chunkCodec{})),
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(8*window),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: n.Heartbeat, Timeout: n.Timeout}),
	)
	return &Client{conn}, err
}

// Open starts a stream with a first message. It lasts until ctx ends, so the caller must end that.
func (c *Client) Open(ctx context.Context, kind string, first []byte) (*Stream, error) {
	chunks, err := c.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true, ClientStreams: true}, "/"+service+"/"+kind)
	if err != nil {
		return nil, plain(err)
	}
	stream := &Stream{chunks: chunks}
	_ = stream.Send(first) // The reader learns why.
	return stream, nil
}

// Call returns the one message that answers a request.
func (c *Client) Call(ctx context.Context, kind string, request []byte) ([]byte, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := c.Open(ctx, kind, request)
	if err != nil {
		return nil, err
	}
	return stream.Receive()
}

// Close breaks the client's streams.
func (c *Client) Close() { _ = c.conn.Close() } // It fails only the second time.

// RouteTo returns this machine's IP address on the way to a host and port. It sends nothing.
func RouteTo(address string) (string, error) {
	conn, err := net.Dial("udp", address)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	return conn.LocalAddr().(*net.UDPAddr).IP.String(), nil
}
