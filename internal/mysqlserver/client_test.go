//go:build integration

package mysqlserver_test

import (
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/serve"
)

func (s testServer) mariadb(t *testing.T, args ...string) *exec.Cmd {
	host, port, _ := net.SplitHostPort(s.address)
	return exec.CommandContext(t.Context(), "mariadb", append([]string{"--no-defaults", "--protocol=tcp", "-h", host, "-P", port, "-u", "ana"}, args...)...)
}

func TestMariaDBClient(t *testing.T) {
	const script = `CREATE DATABASE shop;
use shop
CREATE TABLE items (name VARCHAR(9), price DECIMAL(4, 2));
INSERT INTO items VALUES ('crème', 2.5), ('tea', NULL);
SHOW TABLES;
SELECT *, database() FROM items ORDER BY name;
SELECT colour FROM items;
`
	const want = "Tables_in_shop\nitems\nname\tprice\tdatabase()\ncrème\t2.50\tshop\ntea\tNULL\tshop\n"
	security := secured()
	for name, c := range map[string]struct {
		security serve.Security
		args     []string
	}{
		"open":     {},
		"password": {serve.Security{Secret: security.Secret}, []string{"-p" + security.Secret}},
		"TLS":      {security, []string{"--ssl", "-p" + security.Secret}},
		"SHA-2":    {security, []string{"--ssl", "--default-auth=caching_sha2_password", "-p" + security.Secret}},
	} {
		client, complaints := start(t, c.security).mariadb(t, c.args...), new(strings.Builder)
		client.Stdin, client.Stderr = strings.NewReader(script), complaints
		if got, err := client.Output(); string(got) != want || !strings.Contains(complaints.String(), "ERROR 1054 (42S22) at line 7: [UNRESOLVED_COLUMN") {
			t.Errorf("%s: %v\n%s%s", name, err, got, complaints)
		}
	}
}

func TestControlCInMariaDBClient(t *testing.T) {
	s := start(t, serve.Security{})
	client, output := s.mariadb(t, "-e", "SET gosql.dialect = spark; CREATE TEMP VIEW endless AS FROM range(0, 100000000000, 1, 100000); "+endless), new(strings.Builder)
	client.Stderr = output
	if err := client.Start(); err != nil {
		t.Fatal(err)
	}
	await(t, s.connect(t), "1", "SELECT count(*) FROM information_schema.processlist WHERE info = '"+endless+"'")
	if err := client.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := client.Wait(); !strings.Contains(output.String(), "ERROR 1317") {
		t.Errorf("%v: %s", err, output)
	}
}
