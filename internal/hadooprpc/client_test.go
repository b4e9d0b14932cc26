package hadooprpc

import (
	"bytes"
	"io"
	"testing"
)

// The values are the example in RFC 2831, section 4.
func TestDigest(t *testing.T) {
	d := digest{user: "chris", password: "secret", realm: "elwood.innosoft.com", nonce: "OA6MG9tEQGm2hh", clientNonce: "OA6MHXh6VqTrRk", uri: "imap/elwood.innosoft.com"}
	if got := d.sum("AUTHENTICATE") + " " + d.sum(""); got != "d388dad90d4bbd760a152321f2143af7 ea40f60335c427b5527b84dbabcdfffd" {
		t.Error(got)
	}
}

type script struct {
	io.Reader
	io.Writer
}

func FuzzReplies(f *testing.F) {
	offer := Message{}.With(4, Message{}.With(1, "TOKEN").With(2, "DIGEST-MD5").With(5, `realm="r",nonce="n",qop="auth"`))
	f.Add(frame(nil, Message{}.WithNumber(1, -102).With(2, Message{}.With(1, "a"))))
	f.Add(frame(Message{}.WithNumber(2, 1).With(4, "a.Exception").With(5, "no\n\tat a.b")))
	f.Add(append(frame(nil, offer), frame(nil, Message{}.With(3, "rspauth=0"))...))
	f.Add([]byte("HTTP/1.1 400 Bad Request"))
	f.Fuzz(func(t *testing.T, replies []byte) {
		reply, err := Client{}.converse(script{bytes.NewReader(replies), io.Discard}, "m", nil)
		if err != nil && err.Error() == "" || len(reply.Get(2, 1))+len(reply.All(1)) > len(replies) {
			t.Errorf("got %q, %v", reply, err)
		}
		if _, err := (Client{Token: &Token{}}).converse(script{bytes.NewReader(replies), io.Discard}, "m", nil); err == nil {
			t.Error("a server that cannot know the client's nonce has logged it in")
		}
	})
}
