package serve

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
)

// SecretVariable is the environment variable that holds the secret, unless a file does.
const SecretVariable = "GOSQL_SECRET"

// Security is what a client must pass. The zero value lets in whoever can connect.
type Security struct {
	// TLS is nil for plain connections. A server that has it accepts no others.
	TLS *tls.Config
	// Secret is the token or password of all clients, or "" if they need none.
	Secret string
}

// LoadSecurity reads a certificate, its key and a secret from their files, any of which may be "".
func LoadSecurity(certificateFile, keyFile, secretFile string) (Security, error) {
	s := Security{Secret: os.Getenv(SecretVariable)}
	if secretFile != "" {
		content, err := os.ReadFile(secretFile)
		if err != nil {
			return s, fmt.Errorf("cannot read the secret: %w", err)
		}
		if s.Secret = strings.TrimSpace(string(content)); s.Secret == "" {
			return s, fmt.Errorf("the secret's file %s is empty", secretFile)
		}
	}
	if strings.ContainsFunc(s.Secret, func(r rune) bool { return r < ' ' || r > '~' }) {
		return s, errors.New("the secret must be one line of printable ASCII, with no byte order mark")
	}
	if (certificateFile == "") != (keyFile == "") {
		return s, errors.New("TLS needs both a certificate and its key")
	}
	if certificateFile != "" {
		certificate, err := tls.LoadX509KeyPair(certificateFile, keyFile)
		if err != nil {
			return s, fmt.Errorf("cannot use the certificate %s and the key %s: %w", certificateFile, keyFile, err)
		}
		s.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	}
	return s, nil
}

// Admits reports whether a token or password is right, in a time that tells nothing of the secret.
func (s Security) Admits(given string) bool {
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(s.Secret))
	return s.Secret == "" || subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

// Listen opens HOST:PORT, or :PORT on loopback, for a server that holds its clients to s. A client can
// read every file that the server can, so an address other than loopback needs both TLS and a secret.
func (s Security) Listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("%q is not HOST:PORT", address)
	}
	resolved, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return nil, err
	}
	if !resolved.IP.IsLoopback() && (s.TLS == nil || s.Secret == "") {
		return nil, fmt.Errorf("other machines could reach %s and read this one's files: give --tls-cert, --tls-key and a secret (--secret-file or %s), or listen on 127.0.0.1",
			address, SecretVariable)
	}
	return net.ListenTCP("tcp", resolved)
}
