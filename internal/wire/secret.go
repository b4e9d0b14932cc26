package wire

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"math/big"
	"time"
)

// certifiedName stands for every host, as a peer is known by the secret and not by its address.
const certifiedName = "gosql"

// Secret is the key of one application. It prints as nothing of itself.
type Secret [ed25519.SeedSize]byte

// NewSecret returns a random secret.
func NewSecret() (s Secret) {
	_, _ = rand.Read(s[:]) // It never fails.
	return s
}

func (Secret) String() string   { return "(secret)" }
func (Secret) GoString() string { return "(secret)" }

// tlsConfig presents, and trusts only, the one certificate that follows from the secret.
func (s Secret) tlsConfig() (*tls.Config, error) {
	key := ed25519.NewKeyFromSeed(s[:])
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), DNSNames: []string{certifiedName},
		NotBefore: time.Unix(0, 0), NotAfter: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	template.Subject.CommonName = certifiedName
	encoded, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	certificate, err := x509.ParseCertificate(encoded)
	if err != nil {
		return nil, err
	}
	trusted := x509.NewCertPool()
	trusted.AddCert(certificate)
	return &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{encoded}, PrivateKey: key}},
		RootCAs:      trusted, ClientCAs: trusted, ClientAuth: tls.RequireAndVerifyClientCert,
		MinVersion: tls.VersionTLS13,
	}, nil
}
