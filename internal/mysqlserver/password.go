package mysqlserver

import (
	"crypto/subtle"
	"net"

	"vitess.io/vitess/go/mysql"
)

// password lets in any user who knows it. The empty one lets in all.
type password string

func (p password) AuthMethods() []mysql.AuthMethod {
	native := mysql.NewMysqlNativeAuthMethod(p, p)
	if p == "" { // Clients with no password expect an answer that Vitess's SHA-2 does not give.
		return []mysql.AuthMethod{native}
	}
	return []mysql.AuthMethod{sha2{mysql.NewSha2CachingAuthMethod(p, nil, p)}, native}
}

func (p password) DefaultAuthMethodDescription() mysql.AuthMethodDescription {
	return p.AuthMethods()[0].Name()
}

func (password) HandleUser(string) bool { return true }

func (p password) UserEntryWithHash(_ *mysql.Conn, salt []byte, user string, answer []byte, _ net.Addr) (mysql.Getter, error) {
	return nil, p.check(user, answer, mysql.ScrambleMysqlNativePassword(salt, []byte(p)))
}

func (p password) UserEntryWithCacheHash(_ *mysql.Conn, salt []byte, user string, answer []byte, _ net.Addr) (mysql.Getter, mysql.CacheState, error) {
	if err := p.check(user, answer, mysql.ScrambleCachingSha2Password(salt, []byte(p))); err != nil {
		return nil, mysql.AuthRejected, err
	}
	return nil, mysql.AuthAccepted, nil
}

func (p password) check(user string, answer, want []byte) error {
	if p != "" && subtle.ConstantTimeCompare(answer, want) != 1 {
		return newError(accessDenied, "Access denied for user '%s'", user)
	}
	return nil
}

// sha2 is caching_sha2_password. Vitess holds it back without TLS for fear of asking for the password itself, which this server never does.
type sha2 struct{ mysql.AuthMethod }

func (sha2) HandleUser(*mysql.Conn, string) bool { return true }
