// Package hadooprpc calls Hadoop's servers: those of YARN, and a NameNode for what the HDFS library lacks.
// Calls are few, so each has a connection of its own.
package hadooprpc

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/user"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

const (
	contextCallID = -3
	saslCallID    = -33
	maxReply      = 128 << 20 // Hadoop's own limit
	callTimeout   = time.Minute
	dialTimeout   = 15 * time.Second
)

// Client calls one protocol, as a user or by a token.
type Client struct {
	Protocol string
	User     string
	Token    *Token // or nil for simple authentication
}

// User returns the name under which this process uses a cluster.
func User() (string, error) {
	if name := os.Getenv("HADOOP_USER_NAME"); name != "" {
		return name, nil
	}
	current, err := user.Current()
	if err != nil {
		return "", fmt.Errorf("set HADOOP_USER_NAME, as this process's user has no name: %w", err)
	}
	return current.Username, nil
}

// RemoteError is a server's refusal.
type RemoteError struct{ Class, Text string }

// Error leaves out Java's stack.
func (e *RemoteError) Error() string {
	text, _, _ := strings.Cut(e.Text, "\n\tat ")
	return e.Class[strings.LastIndex(e.Class, ".")+1:] + ": " + text
}

// Exception returns the Java class.
func (e *RemoteError) Exception() string { return e.Class }

// IsException reports whether a refusal, also one from the HDFS library, has one of some classes.
func IsException(err error, classes ...string) bool {
	refusal, ok := errors.AsType[interface {
		error
		Exception() string
	}](err)
	return ok && slices.ContainsFunc(classes, func(class string) bool { return strings.HasSuffix(refusal.Exception(), "."+class) })
}

// Call returns a method's reply.
func (c Client) Call(ctx context.Context, address, method string, request Message) (Message, error) {
	conn, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := conn.SetDeadline(time.Now().Add(callTimeout)); err != nil {
		return nil, err
	}
	return c.converse(conn, method, request)
}

// CallActive tries each server of a pair once. It returns the reply of the active one, and its place.
func (c Client) CallActive(ctx context.Context, addresses []string, method string, request Message) (reply Message, active int, err error) {
	for active = range addresses {
		if reply, err = c.Call(ctx, addresses[active], method, request); !MayPass(err) {
			break
		}
	}
	return reply, active, err
}

// MayPass tells a failover or a broken connection from an answer.
func MayPass(err error) bool {
	_, network := errors.AsType[*net.OpError](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || IsException(err, "StandbyException", "RetriableException")
}

func (c Client) converse(conn io.ReadWriter, method string, request Message) (Message, error) {
	const version, simple, sasl = "hrpc\x09\x00", "\x00", "\xdf"
	clientID := rand.Text()[:16]
	greeting, login := []byte(version+simple), Message{}.With(3, c.Protocol).With(2, Message{}.With(1, c.User))
	if c.Token != nil {
		if err := c.Token.logIn(conn, []byte(version+sasl)); err != nil {
			return nil, err
		}
		greeting, login = nil, Message{}.With(3, c.Protocol)
	}
	call := frame(header(1, clientID), Message{}.With(1, method).With(2, c.Protocol).WithNumber(3, 1), request)
	return exchange(conn, slices.Concat(greeting, frame(header(contextCallID, clientID), login), call))
}

func header(callID int64, clientID string) Message {
	const protocolBuffers, finalPacket = 2, 0
	return Message{}.WithNumber(1, protocolBuffers).WithNumber(2, finalPacket).WithNumber(3, int64(protowire.EncodeZigZag(callID))).With(4, clientID)
}

func frame(messages ...Message) []byte {
	var body []byte
	for _, m := range messages {
		body = protowire.AppendBytes(body, m)
	}
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
}

var errDamaged = errors.New("the reply is not Hadoop's RPC; is the port right?")

func exchange(conn io.ReadWriter, request []byte) (Message, error) {
	if _, err := conn.Write(request); err != nil {
		return nil, err
	}
	var size uint32
	if err := binary.Read(conn, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	if size > maxReply {
		return nil, errDamaged
	}
	var body bytes.Buffer // It grows by what arrives, not by what the size claims.
	if _, err := io.CopyN(&body, conn, int64(size)); err != nil {
		return nil, err
	}
	header, n := protowire.ConsumeBytes(body.Bytes())
	if n < 0 {
		return nil, errDamaged
	}
	const status, exceptionClass, errorText = 2, 4, 5
	if header := Message(header); header.Number(status) != 0 {
		return nil, &RemoteError{header.Text(exceptionClass), header.Text(errorText)}
	}
	reply, n := protowire.ConsumeBytes(body.Bytes()[n:])
	if n < 0 {
		return nil, errDamaged
	}
	return reply, nil
}

// Retry runs an operation again while it fails in a way that may pass, for at most some time.
func Retry(ctx context.Context, patience time.Duration, mayPass func(error) bool, operation func() error) error {
	deadline := time.Now().Add(patience)
	for wait := 5 * time.Millisecond; ; wait = min(2*wait, time.Second) {
		err := operation()
		if err == nil || !mayPass(err) || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}
