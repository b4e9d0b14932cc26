package mysqlserver

import (
	"vitess.io/vitess/go/mysql"
	"vitess.io/vitess/go/mysql/replication"
	"vitess.io/vitess/go/sqltypes"
	"vitess.io/vitess/go/vt/proto/query"
	"vitess.io/vitess/go/vt/vtenv"

	"github.com/gosql/gosql/internal/sqlerr"
)

// handler takes Vitess's calls. Those for one connection come one at a time.
type handler struct{ *Server }

func connectionOf(wire *mysql.Conn) *connection { return wire.ClientData.(*connection) }

func (h handler) NewConnection(wire *mysql.Conn) {
	c := &connection{server: h.Server, wire: wire, socket: wire.GetRawConn().(*socket)}
	wire.ClientData = c
	c.reset()
}

func (h handler) ConnectionReady(wire *mysql.Conn) {
	c := connectionOf(wire)
	c.socket.loggedIn(wire)
	h.lock.Lock()
	defer h.lock.Unlock()
	h.connections[wire.ConnectionID] = c
}

func (h handler) ConnectionClosed(wire *mysql.Conn) {
	c := connectionOf(wire)
	c.engine.Close()
	c.socket.end(errInterrupted)
	h.lock.Lock()
	defer h.lock.Unlock()
	delete(h.connections, wire.ConnectionID)
	h.open.Done()
}

func (handler) ComResetConnection(wire *mysql.Conn) { connectionOf(wire).reset() }

func (handler) ComQuery(wire *mysql.Conn, text string, send func(*sqltypes.Result) error) error {
	return connectionOf(wire).run(text, nil, send)
}

func (handler) ComPrepare(wire *mysql.Conn, text string) ([]*query.Field, uint16, error) {
	return connectionOf(wire).prepare(text)
}

func (handler) ComStmtExecute(wire *mysql.Conn, prepared *mysql.PrepareData, send func(*sqltypes.Result) error) error {
	return connectionOf(wire).run(prepared.PrepareStmt, prepared, send)
}

func (h handler) Env() *vtenv.Environment       { return h.env }
func (handler) WarningCount(*mysql.Conn) uint16 { return 0 }

// ComQueryMulti is only for a listener that asks for it. This one has Vitess split a script.
func (handler) ComQueryMulti(*mysql.Conn, string, func(sqltypes.QueryResponse, bool, bool) error) error {
	return clientError(sqlerr.Unsupported("several statements in one call"))
}

var errReplication = clientError(sqlerr.Unsupported("replication"))

func (handler) ComRegisterReplica(*mysql.Conn, string, uint16, string, string) error {
	return errReplication
}

func (handler) ComBinlogDump(*mysql.Conn, string, uint32) error { return errReplication }

func (handler) ComBinlogDumpGTID(*mysql.Conn, string, uint64, replication.GTIDSet, uint16) error {
	return errReplication
}
