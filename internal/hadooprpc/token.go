package hadooprpc

import (
	"crypto/md5"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
)

// Token lets its holder call a server. YARN asks for some even on a cluster without Kerberos.
type Token struct{ Identifier, Password []byte }

// TokenOf reads a TokenProto.
func TokenOf(m Message) *Token { return &Token{m.Get(1), m.Get(2)} }

var directive = regexp.MustCompile(`(\w+)=(?:"([^"]*)"|([^,]*))`)

func directives(text string) map[string]string {
	all := map[string]string{}
	for _, match := range directive.FindAllStringSubmatch(text, -1) {
		all[match[1]] = match[2] + match[3]
	}
	return all
}

// logIn follows SASL's DIGEST-MD5, of RFC 2831.
func (t *Token) logIn(conn io.ReadWriter, greeting []byte) error {
	const state, token, auths, negotiate, initiate = 2, 3, 4, 1, 2
	const method, mechanism, protocol, serverID, challenge = 1, 2, 3, 4, 5
	offer, err := exchange(conn, append(greeting, frame(header(saslCallID, ""), Message{}.WithNumber(state, negotiate))...))
	if err != nil {
		return err
	}
	offers := offer.All(auths)
	at := slices.IndexFunc(offers, func(m Message) bool { return m.Text(method) == "TOKEN" && m.Text(mechanism) == "DIGEST-MD5" })
	if at < 0 {
		return errors.New("the server takes no token by DIGEST-MD5")
	}
	auth := offers[at]
	asked := directives(auth.Text(challenge))
	if !slices.Contains(strings.Split(asked["qop"], ","), "auth") {
		return sqlerr.Unsupported("a hadoop.rpc.protection other than authentication")
	}
	d := digest{
		user: base64.StdEncoding.EncodeToString(t.Identifier), password: base64.StdEncoding.EncodeToString(t.Password),
		realm: asked["realm"], nonce: asked["nonce"], clientNonce: rand.Text(), uri: auth.Text(protocol) + "/" + auth.Text(serverID),
	}
	response := fmt.Sprintf(`charset=utf-8,username="%s",realm="%s",nonce="%s",nc=00000001,cnonce="%s",digest-uri="%s",maxbuf=65536,response=%s,qop=auth`,
		d.user, d.realm, d.nonce, d.clientNonce, d.uri, d.sum("AUTHENTICATE"))
	chosen := Message{}.With(method, "TOKEN").With(mechanism, "DIGEST-MD5").With(protocol, auth.Get(protocol)).With(serverID, auth.Get(serverID))
	reply, err := exchange(conn, frame(header(saslCallID, ""), Message{}.WithNumber(state, initiate).With(token, response).With(auths, chosen)))
	if err == nil && directives(reply.Text(token))["rspauth"] != d.sum("") {
		err = errors.New("the server does not know the token's password")
	}
	return err
}

type digest struct{ user, password, realm, nonce, clientNonce, uri string }

func (d digest) sum(method string) string {
	hash := func(format string, args ...any) [md5.Size]byte { return md5.Sum(fmt.Appendf(nil, format, args...)) }
	session := hash("%s:%s:%s", hash("%s:%s:%s", d.user, d.realm, d.password), d.nonce, d.clientNonce)
	return fmt.Sprintf("%x", hash("%x:%s:00000001:%s:auth:%x", session, d.nonce, d.clientNonce, hash("%s:%s", method, d.uri)))
}
