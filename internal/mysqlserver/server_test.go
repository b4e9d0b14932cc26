package mysqlserver_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"
	"github.com/go-sql-driver/mysql"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/mysqlserver"
	"github.com/gosql/gosql/internal/serve"
	"github.com/gosql/gosql/rdd"
)

// endless takes minutes.
const endless = "SELECT max(id % 7) FROM endless"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type testServer struct {
	*mysqlserver.Server
	address string
}

func start(t *testing.T, security serve.Security) testServer {
	return startIdling(t, security, time.Hour)
}

func startIdling(t *testing.T, security serve.Security, idleTimeout time.Duration) testServer {
	cluster := must(rdd.NewContext(map[string]string{"spark.master": "local[4]"}))
	t.Cleanup(cluster.Stop)
	root := must(engine.New(cluster, map[string]string{"spark.sql.session.timeZone": "UTC", "spark.sql.warehouse.dir": t.TempDir()}))
	server, listener := must(mysqlserver.New(root, security, idleTimeout)), must(security.Listen(":0"))
	ended := make(chan error)
	go func() { ended <- server.Serve(listener) }()
	t.Cleanup(func() {
		server.Drain(t.Context())
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return testServer{server, listener.Addr().String()}
}

func (s testServer) dial(t *testing.T, configure func(*mysql.Config)) (*sql.Conn, error) {
	config := mysql.NewConfig()
	config.User, config.Net, config.Addr, config.Logger = "ana", "tcp", s.address, &mysql.NopLogger{}
	configure(config)
	db := sql.OpenDB(must(mysql.NewConnector(config)))
	conn, err := db.Conn(t.Context())
	t.Cleanup(func() { db.Close() })
	return conn, err
}

func (s testServer) connect(t *testing.T) *sql.Conn { return must(s.dial(t, func(*mysql.Config) {})) }

// connectBusy returns a connection that can run endless, and its ID.
func (s testServer) connectBusy(t *testing.T) (*sql.Conn, string) {
	conn := s.connect(t)
	for _, text := range []string{"SET gosql.dialect = spark", "CREATE TEMP VIEW endless AS SELECT * FROM range(0, 100000000000, 1, 100000)", "RESET"} {
		must(conn.ExecContext(t.Context(), text))
	}
	return conn, ask(t.Context(), conn, "SELECT connection_id()")
}

// table returns a result's heading and rows, or its error.
func table(rows *sql.Rows, err error) (heading string, lines []string) {
	if err != nil {
		return "", []string{err.Error()}
	}
	defer rows.Close()
	names := must(rows.Columns())
	values, targets, cells := make([]sql.NullString, len(names)), make([]any, len(names)), make([]string, len(names))
	for i := range targets {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return "", []string{err.Error()}
		}
		for i, value := range values {
			if cells[i] = "NULL"; value.Valid {
				cells[i] = value.String
			}
		}
		lines = append(lines, strings.TrimSpace(strings.Join(cells, " | ")))
	}
	if rows.Err() != nil {
		lines = append(lines, rows.Err().Error())
	}
	return strings.Join(names, " | "), lines
}

func ask(ctx context.Context, conn *sql.Conn, text string, args ...any) string {
	_, lines := table(conn.QueryContext(ctx, text, args...))
	return strings.Join(lines, "\n")
}

func expect(t *testing.T, conn *sql.Conn, want, text string, args ...any) {
	t.Helper()
	if got := ask(t.Context(), conn, text, args...); got != want {
		t.Errorf("%.100s\n got %.300s\nwant %s", text, got, want)
	}
}

// await asks until it gets an answer. The test's timeout ends a wait in vain.
func await(t *testing.T, conn *sql.Conn, want, text string) {
	for ask(t.Context(), conn, text) != want {
		time.Sleep(5 * time.Millisecond)
	}
}

func awaitRunning(t *testing.T, conn *sql.Conn, id string) {
	await(t, conn, endless, "SELECT info FROM information_schema.processlist WHERE id = "+id)
}

// Each file is a connection, with a statement a line. "prepared" runs each in the binary protocol too, and "types" shows the columns' types.
func TestSessions(t *testing.T) {
	datadriven.Walk(t, "../../testdata/mysqlserver", func(t *testing.T, path string) {
		conn := start(t, serve.Security{}).connect(t)
		datadriven.RunTest(t, path, func(t *testing.T, c *datadriven.TestData) string {
			var output []string
			for text := range strings.SplitSeq(c.Input, "\n") {
				rows, err := conn.QueryContext(t.Context(), text)
				if c.Cmd == "types" {
					for _, column := range must(must(rows, err).ColumnTypes()) {
						output = append(output, column.Name()+" "+column.DatabaseTypeName())
					}
					rows.Close()
					continue
				}
				heading, lines := table(rows, err)
				if heading != "" {
					output = append(output, "# "+heading)
				}
				if output = append(output, lines...); c.Cmd == "prepared" {
					_, binary := table(must(conn.PrepareContext(t.Context(), text)).QueryContext(t.Context()))
					output = append(output, binary...)
				}
			}
			return strings.Join(output, "\n")
		})
	})
}

func TestParameters(t *testing.T) {
	s := start(t, serve.Security{})
	conn, awkward := s.connect(t), `'; \ ? ${env:HOME} é`
	expect(t, conn, "-7 | 18446744073709551615 | 2.5 | NULL | "+awkward+" | FF00 | int | double",
		"SELECT ?, ?, ?, ?, ?, hex(?), typeof(?), typeof(?)", -7, uint64(1<<64-1), 2.5, nil, awkward, []byte{255, 0}, 1, 1.0)
	expect(t, conn, "2\n3", "SELECT n FROM (SELECT 1 AS n UNION SELECT 2 UNION SELECT 3 UNION SELECT 4) t WHERE '?' != ? ORDER BY n LIMIT ?, ?", "", 1, 2)
	expect(t, conn, "version_comment | gosql", "SHOW VARIABLES WHERE Variable_name = ?", "version_comment")
	expect(t, conn, "Error 1146 (42S02): [TABLE_OR_VIEW_NOT_FOUND] The table or view `gone` cannot be found.", "SELECT ? FROM gone", 1)

	interpolating := must(s.dial(t, func(c *mysql.Config) { c.InterpolateParams = true }))
	expect(t, interpolating, awkward+" | FF00", "SELECT ?, hex(?)", awkward, []byte{255, 0})
	inPieces := must(s.dial(t, func(c *mysql.Config) { c.MaxAllowedPacket = 1024 }))
	expect(t, inPieces, "5000", "SELECT length(?)", strings.Repeat("é", 5000))

	must(conn.ExecContext(t.Context(), "CREATE TABLE visits (day DATE, at DATETIME, paid BOOLEAN, fee DECIMAL(5, 2))"))
	noon := time.Date(2024, 2, 29, 12, 0, 0, 5000, time.UTC)
	inserted := must(conn.ExecContext(t.Context(), "INSERT INTO visits VALUES (?, ?, ?, ?), (NULL, NULL, 0, NULL)", noon, noon, true, "1.5"))
	if count := must(inserted.RowsAffected()); count != 2 {
		t.Errorf("%d rows are affected, want 2", count)
	}
	expect(t, conn, "2024-02-29 | 2024-02-29 12:00:00.000005 | 1 | 1.50", "SELECT * FROM visits WHERE at = ? AND paid = ?", noon, true)
}

func TestSeveralStatements(t *testing.T) {
	conn := must(start(t, serve.Security{}).dial(t, func(c *mysql.Config) { c.MultiStatements = true }))
	must(conn.ExecContext(t.Context(), "SET @a = ';'; SELECT 1; SET @b = concat(@a, 'x');"))
	expect(t, conn, ";x", "SELECT @b")
}

func TestConnectionsAreSessions(t *testing.T) {
	s := start(t, serve.Security{})
	var clients sync.WaitGroup
	for i := range 16 {
		conn := s.connect(t)
		clients.Go(func() {
			expect(t, conn, "", fmt.Sprintf("CREATE TEMPORARY VIEW mine AS SELECT %d AS n", i))
			expect(t, conn, "", fmt.Sprintf("SET @n = %d, time_zone = '+%02[1]d:00'", i))
			expect(t, conn, fmt.Sprintf("%d | %[1]d | %[1]d", i), "SELECT n, @n, hour(timestamp_seconds(?)) FROM mine", 0)
		})
	}
	clients.Wait()
	if _, err := s.dial(t, func(c *mysql.Config) { c.DBName = "gone" }); !errors.Is(err, &mysql.MySQLError{Number: 1049}) {
		t.Errorf("an unknown database gives %v", err)
	}
}

func TestRowsAreStreamed(t *testing.T) {
	s := start(t, serve.Security{})
	conn, id := s.connectBusy(t)
	rows := must(conn.QueryContext(t.Context(), "SELECT id FROM endless"))
	defer rows.Close()
	for want := range 10_000 {
		if got := -1; !rows.Next() || rows.Scan(&got) != nil || got != want {
			t.Fatalf("row %d is %d: %v", want, got, rows.Err())
		}
	}
	expect(t, s.connect(t), "", "KILL QUERY "+id)
	if _, lines := table(rows, nil); !strings.HasPrefix(lines[len(lines)-1], "Error 1317") {
		t.Errorf("the rows end with %s", lines[len(lines)-1])
	}
}

func TestCancellation(t *testing.T) {
	s := start(t, serve.Security{})
	other := s.connect(t)
	for name, want := range map[string]string{
		"KILL QUERY": "Error 1317 (70100): Query execution was interrupted", "KILL": "Error 1317 (70100): Query execution was interrupted", "vanish": "context canceled",
	} {
		conn, id := s.connectBusy(t)
		ctx, vanish := context.WithCancel(t.Context())
		answer := make(chan string)
		go func() { answer <- ask(ctx, conn, endless) }()
		if awaitRunning(t, other, id); name == "vanish" {
			vanish()
		} else {
			expect(t, other, "", name+" "+id)
		}
		if got := <-answer; got != want {
			t.Errorf("%s gives %s", name, got)
		}
		if name == "KILL QUERY" {
			expect(t, conn, "1", "SELECT 1")
		} else { // A connection goes only after its statement has ended.
			await(t, other, "", "SELECT id FROM information_schema.processlist WHERE id = "+id)
		}
		vanish()
	}
	conn, _ := s.connectBusy(t)
	expect(t, conn, "", "SET max_execution_time = 20")
	expect(t, conn, "Error 3024 (HY000): Query execution was interrupted: it took longer than max_execution_time", endless)
}

func TestDrain(t *testing.T) {
	s := start(t, serve.Security{})
	idle := s.connect(t)
	reading, _ := s.connectBusy(t)
	stuck, id := s.connectBusy(t)
	rows := must(reading.QueryContext(t.Context(), "SELECT repeat('x', 1000) FROM endless LIMIT 20000"))
	answer := make(chan string)
	go func() { answer <- ask(t.Context(), stuck, endless) }()
	awaitRunning(t, idle, id)

	grace, endGrace := context.WithCancel(t.Context())
	var draining sync.WaitGroup
	draining.Go(func() { s.Drain(grace) })
	await(t, idle, mysql.ErrInvalidConn.Error(), "SELECT 1")
	if _, lines := table(rows, nil); len(lines) != 20000 {
		t.Errorf("a running query gives %d rows, the last %.100s", len(lines), lines[len(lines)-1])
	}
	endGrace()
	if got := <-answer; got != "Error 1053 (08S01): The server is shutting down." {
		t.Errorf("a query past the grace gives %s", got)
	}
	draining.Wait()
}

func TestIdleConnectionsEnd(t *testing.T) {
	s := startIdling(t, serve.Security{}, time.Millisecond)
	conn := must(s.dial(t, func(*mysql.Config) {}))
	for conn.PingContext(t.Context()) == nil {
		time.Sleep(20 * time.Millisecond)
	}
}

func TestSizeLimit(t *testing.T) {
	conn := start(t, serve.Security{}).connect(t)
	expect(t, conn, "17000000", "SELECT length(repeat(?, 17))", strings.Repeat("x", 1_000_000))
	expect(t, conn, "Error 1153 (08S01): A statement and its parameters may take at most 16777214 bytes.", "SELECT 1"+strings.Repeat(" ", 17<<20))
}

// secured returns TLS with a new certificate for loopback, and a password.
func secured() serve.Security {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{IPAddresses: []net.IP{{127, 0, 0, 1}}, NotAfter: time.Now().Add(time.Hour)}
	certificate := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	return serve.Security{Secret: "open sesame", TLS: &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}}
}

func TestSecurity(t *testing.T) {
	security, trusted := secured(), &tls.Config{RootCAs: x509.NewCertPool(), ServerName: "127.0.0.1"}
	trusted.RootCAs.AddCert(must(x509.ParseCertificate(security.TLS.Certificates[0].Certificate[0])))
	withTLS, without := start(t, security), start(t, serve.Security{Secret: security.Secret})
	for _, c := range []struct {
		server   testServer
		tls      *tls.Config
		password string
		refusal  uint16
	}{
		{withTLS, trusted, security.Secret, 0}, {withTLS, trusted, "open", 1045}, {withTLS, trusted, "", 1045}, {withTLS, nil, security.Secret, 3159},
		{without, nil, security.Secret, 0}, {without, nil, "open", 1045}, {without, nil, "", 1045},
	} {
		conn, err := c.server.dial(t, func(config *mysql.Config) { config.TLS, config.Passwd, config.DBName = c.tls, c.password, "default" })
		if c.refusal == 0 {
			expect(t, must(conn, err), "ana@127.0.0.1 | 9223372036854775808", "SELECT user(), ?", uint64(1<<63))
		} else if !errors.Is(err, &mysql.MySQLError{Number: c.refusal}) {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}
