// Package javauri cuts up a URI as Java does, by RFC 2396. Package net/url takes
// other URIs, decodes their parts, and allocates.
package javauri

import (
	"bytes"
	"net/netip"
	"strings"
	"unicode"
	"unicode/utf8"
)

// URI holds parts of a text, as they are written. A part that is absent is nil.
type URI struct{ Scheme, Authority, UserInfo, Host, File, Path, Query, Fragment []byte }

// Part returns a part by the name that parse_url has for it.
func (u *URI) Part(name string) []byte {
	switch name {
	case "PROTOCOL":
		return u.Scheme
	case "AUTHORITY":
		return u.Authority
	case "USERINFO":
		return u.UserInfo
	case "HOST":
		return u.Host
	case "FILE":
		return u.File
	case "PATH":
		return u.Path
	case "QUERY":
		return u.Query
	case "REF":
		return u.Fragment
	}
	return nil
}

// The punctuation that a part may have, besides marks.
const (
	userCharacters = ";:&=+$,"
	pathCharacters = userCharacters + "@/"
	anyCharacters  = pathCharacters + "?[]"
)

// Parse reports false for a text that is no URI.
func Parse(text []byte) (u URI, ok bool) {
	if text == nil {
		text = []byte{}
	}
	text, u.Fragment, _ = bytes.Cut(text, []byte("#"))
	ok = allows(u.Fragment, anyCharacters)
	if end := bytes.IndexAny(text, ":/?"); end >= 0 && text[end] == ':' {
		u.Scheme, text = text[:end], text[end+1:]
		if ok = ok && end > 0 && isLetter(u.Scheme[0]) && isWord(u.Scheme, "+-.") && len(text) > 0; !ok || text[0] != '/' {
			return u, ok && allows(text, anyCharacters)
		}
	}
	if rest, found := bytes.CutPrefix(text, []byte("//")); found {
		end := bytes.IndexAny(rest, "/?")
		if end < 0 {
			end = len(rest)
		}
		if text = rest[end:]; end > 0 {
			ok = u.setAuthority(rest[:end]) && ok
		} else {
			ok = ok && (len(text) > 0 || u.Fragment != nil)
		}
	}
	u.File = text
	u.Path, u.Query, _ = bytes.Cut(text, []byte("?"))
	return u, ok && allows(u.Path, pathCharacters) && allows(u.Query, anyCharacters)
}

// setAuthority leaves out the host and the user of an authority that does not name a server.
func (u *URI) setAuthority(authority []byte) bool {
	u.Authority = authority
	user, host, found := bytes.Cut(authority, []byte("@"))
	if !found {
		user, host = nil, authority
	}
	var port []byte
	if colon := bytes.LastIndexByte(host, ':'); colon > bytes.LastIndexByte(host, ']') {
		host, port = host[:colon], host[colon+1:]
	}
	if allows(user, userCharacters) && isHost(host) && len(bytes.Trim(port, "0123456789")) == 0 {
		u.UserInfo, u.Host = user, host
		return true
	}
	return allows(authority, userCharacters+"@")
}

func isHost(host []byte) bool {
	if len(host) > 2 && host[0] == '[' && host[len(host)-1] == ']' {
		address, err := netip.ParseAddr(string(host[1 : len(host)-1]))
		return err == nil && address.Is6()
	}
	var last []byte
	labels := 0
	for last = range bytes.SplitSeq(bytes.TrimSuffix(host, []byte(".")), []byte(".")) {
		if labels++; len(last) == 0 || last[0] == '-' || last[len(last)-1] == '-' || !isWord(last, "-") {
			return false
		}
	}
	if labels == 1 || isLetter(last[0]) {
		return true
	}
	_, err := netip.ParseAddr(string(host))
	return err == nil
}

func isLetter(b byte) bool { return b|0x20-'a' < 26 }

func isAlphanumeric(b byte) bool { return isLetter(b) || b-'0' <= 9 }

func isHex(b byte) bool { return b|0x20-'a' < 6 || b-'0' <= 9 }

func isWord(text []byte, punctuation string) bool {
	for _, b := range text {
		if !isAlphanumeric(b) && strings.IndexByte(punctuation, b) < 0 {
			return false
		}
	}
	return true
}

// allows also takes marks, escapes, and visible characters outside ASCII.
func allows(text []byte, punctuation string) bool {
	for size := 1; len(text) > 0; text, size = text[size:], 1 {
		switch b := text[0]; {
		case isAlphanumeric(b):
		case b == '%':
			if size = 3; len(text) < size || !isHex(text[1]) || !isHex(text[2]) {
				return false
			}
		case b >= utf8.RuneSelf:
			var r rune
			if r, size = utf8.DecodeRune(text); unicode.IsSpace(r) || unicode.IsControl(r) {
				return false
			}
		case strings.IndexByte(punctuation, b) < 0 && strings.IndexByte("_-!.~'()*", b) < 0:
			return false
		}
	}
	return true
}
