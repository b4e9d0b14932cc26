package mysqlserver

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"time"

	"vitess.io/vitess/go/mysql"
	"vitess.io/vitess/go/mysql/sqlerror"
)

const (
	loginTimeout = 10 * time.Second
	// A packet's header has 3 bytes of length, and its number within an exchange.
	headerSize, numberAt = 4, 3
	mostLoginBytes       = 64 << 10
	mostCommandBytes     = mysql.MaxPacketSize - 1 // what one packet holds
)

// socket lies between Vitess and a client, and does what Vitess does not. It notices a client that hangs up while its
// statement runs, bounds sizes and waits, and mends the flag of unsigned parameters. To see the packets, it does the TLS too.
type socket struct {
	net.Conn // changes to TLS during the login
	server   *Server
	ctx      context.Context // ends with the connection
	end      context.CancelCauseFunc

	unread   []byte // of the packet that Vitess is reading
	greeted  bool
	hidden   byte         // the packets of the login that Vitess has not seen
	wire     *mysql.Conn  // nil until the login
	commands chan command // likewise
}

// command is a packet that was read ahead. If the client is to be refused, it is only a header.
type command struct {
	packet  []byte
	refusal *sqlerror.SQLError
}

func newSocket(conn net.Conn, server *Server) *socket {
	s := &socket{Conn: conn, server: server}
	s.ctx, s.end = context.WithCancelCause(server.stopping)
	_ = conn.SetDeadline(time.Now().Add(loginTimeout))
	// A last error may still go out, but a client that does not read holds nothing up.
	context.AfterFunc(s.ctx, func() { _ = conn.SetDeadline(time.Now().Add(time.Second)) })
	return s
}

func (s *socket) loggedIn(wire *mysql.Conn) {
	_ = s.SetDeadline(time.Time{})
	s.wire, s.commands = wire, make(chan command, 4)
	go s.readAhead()
}

func (s *socket) readAhead() {
	defer s.end(errInterrupted)
	for input := bufio.NewReader(s.Conn); ; {
		packet, err := readPacket(input, mostCommandBytes)
		refusal, refused := errors.AsType[*sqlerror.SQLError](err)
		if err != nil && !refused {
			return
		}
		select {
		case s.commands <- command{packet, refusal}:
		case <-s.ctx.Done():
			return
		}
	}
}

// readPacket returns a packet with its header. It skips a message past the limit, and returns its last header with the error.
func readPacket(input io.Reader, limit int) ([]byte, error) {
	header := make([]byte, headerSize)
	for skipping := false; ; skipping = true {
		if _, err := io.ReadFull(input, header); err != nil {
			return nil, err
		}
		size := int(binary.LittleEndian.Uint32(header) & mysql.MaxPacketSize)
		if size <= limit && !skipping {
			packet := append(header, make([]byte, size)...) //nolint:gocritic // The header is not used again.
			_, err := io.ReadFull(input, packet[headerSize:])
			return packet, err
		}
		if _, err := io.CopyN(io.Discard, input, int64(size)); err != nil {
			return nil, err
		} else if size < mysql.MaxPacketSize {
			return header, newError(packetTooLarge, "A statement and its parameters may take at most %d bytes.", limit)
		}
	}
}

func (s *socket) Read(into []byte) (n int, err error) {
	if len(s.unread) == 0 && s.wire == nil {
		s.unread, err = s.nextOfLogin()
	} else if len(s.unread) == 0 {
		s.unread, err = s.nextCommand()
	}
	if err != nil {
		s.unread = nil
		return 0, err
	}
	n = copy(into, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *socket) nextOfLogin() ([]byte, error) {
	packet, err := readPacket(s.Conn, mostLoginBytes)
	if config := s.server.security.TLS; err == nil && config != nil && s.hidden == 0 {
		if len(packet) < headerSize+2 || binary.LittleEndian.Uint16(packet[headerSize:])&mysql.CapabilityClientSSL == 0 {
			return nil, s.refuse(packet, newError(needsTLS, "This server accepts only connections with TLS."))
		}
		s.Conn, s.hidden = tls.Server(s.Conn, config), 1
		packet, err = readPacket(s.Conn, mostLoginBytes)
	}
	if err == nil {
		packet[numberAt] -= s.hidden
	}
	return packet, err
}

func (s *socket) nextCommand() ([]byte, error) {
	if s.server.draining.Err() != nil || s.ctx.Err() != nil {
		return nil, io.EOF
	}
	select {
	case next := <-s.commands:
		if next.refusal != nil {
			return nil, s.refuse(next.packet, next.refusal)
		}
		s.mendUnsigned(next.packet[headerSize:])
		return next.packet, nil
	case <-time.After(s.server.idleTimeout):
	case <-s.server.draining.Done():
	case <-s.ctx.Done():
	}
	return nil, io.EOF
}

// refuse answers a packet with an error, and returns what makes Vitess hang up.
func (s *socket) refuse(packet []byte, refusal *sqlerror.SQLError) error {
	payload := binary.LittleEndian.AppendUint16([]byte{mysql.ErrPacket}, uint16(refusal.Num))
	payload = append(payload, "#"+refusal.State+refusal.Message...)
	header := binary.LittleEndian.AppendUint32(nil, uint32(len(payload)))
	header[numberAt] = packet[numberAt] + 1
	_, _ = s.Conn.Write(append(header, payload...))
	return io.EOF
}

// mendUnsigned moves the flag of each unsigned parameter to where Vitess looks for it. Else a byte of 200 would arrive as -56.
func (s *socket) mendUnsigned(payload []byte) {
	const fixedPart, clientsFlag, vitessFlag = 10, 0x80, 0x20
	if len(payload) < fixedPart || payload[0] != mysql.ComStmtExecute {
		return
	}
	prepared := s.wire.PrepareData[binary.LittleEndian.Uint32(payload[1:])]
	if prepared == nil {
		return
	}
	count := int(prepared.ParamsCount)
	typesAt := fixedPart + (count+7)/8 + 1 // after the NULLs, and a byte that says whether types follow
	if len(payload) < typesAt+2*count || payload[typesAt-1] != 1 {
		return
	}
	for i := range count {
		if flags := &payload[typesAt+2*i+1]; *flags&clientsFlag != 0 {
			*flags = vitessFlag
		}
	}
}

// Write is given one whole packet at a time during the login.
func (s *socket) Write(data []byte) (int, error) {
	if s.wire == nil && s.server.security.TLS != nil {
		data = bytes.Clone(data)
		if data[numberAt] += s.hidden; !s.greeted {
			// The capabilities follow the protocol's number, the version, the connection's ID and the start of the salt.
			capabilities := data[headerSize+1+len(version)+1+4+9:]
			binary.LittleEndian.PutUint16(capabilities, binary.LittleEndian.Uint16(capabilities)|mysql.CapabilityClientSSL)
			s.greeted = true
		}
	}
	return s.Conn.Write(data)
}
