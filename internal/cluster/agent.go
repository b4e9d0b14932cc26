package cluster

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"

	"github.com/gosql/gosql/internal/wire"
)

// An agent offers a Manager to another process. They talk JSON, as they need not be one binary.
const (
	running = "run"
	holding = "hold"
)

// Agent serves a Manager.
type Agent struct {
	*wire.Server
	// Held gets a value when a client has taken hold, and Released that client's outcome.
	Held     chan struct{}
	Released chan error
}

// ServeAgent serves a manager on a free port of a host.
func ServeAgent(network wire.Network, host string, m Manager) (_ *Agent, err error) {
	a := &Agent{Held: make(chan struct{}, 1), Released: make(chan error, 1)}
	a.Server, err = network.Listen(host, "0", wire.Handlers{holding: a.serveHold, running: func(stream *wire.Stream) error {
		request, err := receiveJSON[Request](stream)
		if err != nil {
			return err
		}
		err = m.Run(stream.Context(), request)
		if exit, ok := errors.AsType[*Exit](err); ok {
			return stream.Send(encodeJSON(exit))
		}
		return err
	}})
	return a, err
}

func (a *Agent) serveHold(stream *wire.Stream) error {
	if _, err := stream.Receive(); err != nil {
		return err
	}
	a.Held <- struct{}{}
	switch failure, err := receiveJSON[*Exit](stream); {
	case err != nil:
		a.Released <- errors.New("the driver has died, or cannot be reached")
	case failure != nil:
		a.Released <- failure
	default:
		a.Released <- nil
	}
	return nil
}

func encodeJSON[T Request | *Exit](message T) []byte {
	data, _ := json.Marshal(message, jsontext.AllowInvalidUTF8(true)) // Those are sure to encode.
	return data
}

func receiveJSON[T Request | *Exit](stream *wire.Stream) (message T, err error) {
	data, err := stream.Receive()
	if err == nil {
		err = json.Unmarshal(data, &message)
	}
	return message, err
}

// AgentClient is the Manager behind an agent.
type AgentClient struct {
	client *wire.Client
	hold   *wire.Stream // nil unless the application ends with this client
}

// DialAgent returns a client that connects when it is first used.
func DialAgent(network wire.Network, address string) (*AgentClient, error) {
	client, err := network.Dial(address)
	return &AgentClient{client: client}, err
}

// Hold makes the application end when this client is closed, or its process dies.
func (c *AgentClient) Hold() (err error) {
	c.hold, err = c.client.Open(context.Background(), holding, nil)
	return err
}

func (c *AgentClient) Run(ctx context.Context, r Request) error {
	reply, err := c.client.Call(ctx, running, encodeJSON(r))
	exit := &Exit{}
	if err == nil {
		err = json.Unmarshal(reply, exit)
	}
	if err != nil {
		return fmt.Errorf("cannot get executors: %w", err)
	}
	return exit
}

func (c *AgentClient) Close(outcome error) {
	if c.hold != nil && c.hold.Send(encodeJSON(ExitOf(outcome))) == nil {
		_, _ = c.hold.Receive() // It ends once the agent has the outcome.
	}
	c.client.Close()
}
