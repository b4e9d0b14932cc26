package hdfs

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// This file makes the NameNode calls that the library lacks. It writes their fields by
// number, as code generated from Hadoop's .proto files would clash with the library's.

const (
	clientProtocol = "org.apache.hadoop.hdfs.protocol.ClientProtocol"
	contextCallID  = -3
	maxReply       = 128 << 20 // Hadoop's own limit
)

// message is an encoded protocol buffer.
type message []byte

func (m message) withNumber(field protowire.Number, value uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), value)
}

func (m message) withBytes[T ~string | ~[]byte](field protowire.Number, value T) message {
	return protowire.AppendString(protowire.AppendTag(m, field, protowire.BytesType), string(value))
}

// all returns each value of a field, without its tag or length. It stops at any damage.
func (m message) all(field protowire.Number) (values []message) {
	for len(m) > 0 {
		number, kind, size := protowire.ConsumeField(m)
		if size < 0 {
			break
		}
		if number == field {
			_, _, tagSize := protowire.ConsumeTag(m)
			value := m[tagSize:size]
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			values = append(values, value)
		}
		m = m[size:]
	}
	return values
}

func (m message) get(field protowire.Number) message {
	if values := m.all(field); len(values) > 0 {
		return values[0]
	}
	return nil
}

func (m message) number(field protowire.Number) uint64 {
	value, _ := protowire.ConsumeVarint(m.get(field))
	return value
}

func frame(messages ...message) []byte {
	var body []byte
	for _, m := range messages {
		body = protowire.AppendBytes(body, m)
	}
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
}

type remoteError struct{ class, text string }

func (e *remoteError) Error() string     { return e.class + ": " + e.text }
func (e *remoteError) Exception() string { return e.class }

// ask tries each NameNode once, and returns the active one's reply.
func (c *cluster) ask(ctx context.Context, method string, request message) (reply message, err error) {
	for _, address := range c.options.Addresses {
		if reply, err = c.askNameNode(ctx, address, method, request); err == nil || !mayPass(err) {
			break
		}
	}
	return reply, err
}

func (c *cluster) askNameNode(ctx context.Context, address, method string, request message) (message, error) {
	conn, err := dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := conn.SetDeadline(time.Now().Add(idleTimeout)); err != nil {
		return nil, err
	}
	clientID := rand.Text()[:16]
	header := func(callID int64) message {
		const protocolBuffers, finalPacket = 2, 0
		return message{}.withNumber(1, protocolBuffers).withNumber(2, finalPacket).withNumber(3, protowire.EncodeZigZag(callID)).withBytes(4, clientID)
	}
	greeting := []byte("hrpc\x09\x00\x00") // version 9, simple authentication
	login := frame(header(contextCallID), message{}.withBytes(2, message{}.withBytes(1, c.options.User)).withBytes(3, clientProtocol))
	call := frame(header(1), message{}.withBytes(1, method).withBytes(2, clientProtocol).withNumber(3, 1), request)
	if _, err := conn.Write(slices.Concat(greeting, login, call)); err != nil {
		return nil, err
	}
	return readReply(conn)
}

func readReply(conn net.Conn) (message, error) {
	var size uint32
	if err := binary.Read(conn, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	if size > maxReply {
		return nil, fmt.Errorf("a NameNode's reply is longer than %d bytes", maxReply)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(conn, body); err != nil {
		return nil, err
	}
	header, n := protowire.ConsumeBytes(body)
	if n < 0 {
		return nil, errors.New("a NameNode's reply is damaged")
	}
	const status, exceptionClass, errorText = 2, 4, 5
	if header := message(header); header.number(status) != 0 {
		return nil, &remoteError{string(header.get(exceptionClass)), string(header.get(errorText))}
	}
	reply, _ := protowire.ConsumeBytes(body[n:])
	return reply, nil
}
