package javaregex

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gosql/gosql/internal/sqlerr"
)

// flags are those of (?i) and its like, one bit for each of flagLetters.
type flags uint8

const flagLetters = "imsduxU"

const (
	ignoreCase flags = 1 << iota
	multiline
	dotAll
	unixLines
	unicodeCase
	comments
	unicodeClasses
)

const deepestNesting = 250

// translator reads Java's syntax and writes the engine's. After an error it reads nothing more.
type translator struct {
	rest    []rune
	quoting bool // within \Q and \E
	flags   flags
	depth   int
	groups  int
	names   map[string]int
	err     error

	// If all atoms and operators are plain characters, the pattern is literal.
	atoms, plain int
	literal      []byte
}

func (t *translator) stop(err error) {
	t.err, t.rest, t.quoting = cmp.Or(t.err, err), nil, false
}

func (t *translator) fail(reason string) { t.stop(errors.New(reason)) }

func (t *translator) accept(text string) bool {
	if len(t.rest) < len(text) || string(t.rest[:len(text)]) != text {
		return false
	}
	t.rest = t.rest[len(text):]
	return true
}

func (t *translator) next() rune {
	if len(t.rest) == 0 {
		t.fail("it ends too early")
		return 0
	}
	first := t.rest[0]
	t.rest = t.rest[1:]
	return first
}

// until reads up to a closing character, and past it.
func (t *translator) until(closer rune) string {
	end := slices.Index(t.rest, closer)
	if end < 0 {
		t.fail("a " + string(closer) + " is missing")
		return ""
	}
	text := string(t.rest[:end])
	t.rest = t.rest[end+1:]
	return text
}

// more passes what matches nothing, and reports whether anything follows.
func (t *translator) more() bool {
	for len(t.rest) > 0 {
		switch spaced := !t.quoting && t.flags&comments != 0; {
		case t.quoting && t.accept(`\E`):
			t.quoting = false
		case !t.quoting && t.accept(`\Q`):
			t.quoting = true
		case spaced && strings.ContainsRune(" \t\n\v\f\r", t.rest[0]):
			t.next()
		case spaced && t.rest[0] == '#':
			for len(t.rest) > 0 && t.rest[0] != '\n' {
				t.next()
			}
		default:
			return true
		}
	}
	return false
}

// at reports whether one of the operators comes next.
func (t *translator) at(operators string) bool {
	return t.more() && !t.quoting && strings.ContainsRune(operators, t.rest[0])
}

func (t *translator) enter() {
	if t.depth++; t.depth > deepestNesting {
		t.fail("it nests too deeply")
	}
}

func (t *translator) alternatives() string {
	var out strings.Builder
	for t.more() && !t.at(")") {
		if t.atoms++; t.at("|") {
			out.WriteRune(t.next())
		} else {
			out.WriteString(t.quantified(t.atom()))
		}
	}
	return out.String()
}

func (t *translator) quantified(atom string) string {
	if !t.at("*+?{") {
		return atom
	}
	t.atoms++
	quantifier := string(t.next())
	if quantifier == "{" {
		counts := t.until('}')
		fewest, most, _ := strings.Cut(counts, ",")
		if fewest == "" || strings.Trim(fewest+most, "0123456789") != "" {
			t.fail("a repetition is malformed")
		}
		quantifier += counts + "}"
	}
	switch repeated := "(?:" + atom + ")" + quantifier; {
	case t.accept("?"):
		return repeated + "?"
	case t.accept("+"):
		return "(?>" + repeated + ")"
	default:
		return repeated
	}
}

func (t *translator) atom() string {
	if t.at("{") { // Java repeats nothing.
		return ""
	}
	switch first := t.next(); {
	case t.quoting:
		return t.character(first)
	case first == '(':
		return t.group()
	case first == '[':
		return t.class().String()
	case first == '.' && t.flags&dotAll != 0:
		return set(nil).complement().String()
	case first == '.':
		return t.lineEnds().complement().String()
	case first == '^' && t.flags&multiline != 0:
		return `(?<!` + t.lineEnds().complement().String() + `)(?!\z)` + t.notWithinLineEnd()
	case first == '^':
		return `\A`
	case first == '$' && t.flags&multiline != 0:
		return `(?!` + t.lineEnds().complement().String() + `)` + t.notWithinLineEnd()
	case first == '$':
		return t.lastLineEnd()
	case first == '\\':
		return t.escape()
	case first == '*' || first == '+' || first == '?':
		t.fail(string(first) + " has nothing to repeat")
		return ""
	default:
		return t.character(first)
	}
}

func (t *translator) character(r rune) string {
	if t.flags&ignoreCase == 0 {
		t.plain, t.literal = t.plain+1, utf8.AppendRune(t.literal, r)
	}
	return t.folded(set{{r, r}}).String()
}

func (t *translator) lineEnds() set {
	if t.flags&unixLines != 0 {
		return spans("\n\n")
	}
	return spans("\n\n\r\r\u0085\u0085\u2028\u2029")
}

func (t *translator) notWithinLineEnd() string {
	if t.flags&unixLines != 0 {
		return ""
	}
	return `(?!(?<=\r)\n)`
}

func (t *translator) lastLineEnd() string {
	if t.flags&unixLines != 0 {
		return `\Z`
	}
	return `(?=(?:\r\n|` + t.lineEnds().String() + `)?\z)` + t.notWithinLineEnd()
}

func (t *translator) group() string {
	outer, opener := t.flags, "("
	if t.accept("?") {
		openers := []string{":", "=", "!", ">", "<=", "<!"}
		switch kind := slices.IndexFunc(openers, t.accept); {
		case kind >= 0:
			opener = "(?" + openers[kind]
		case t.accept("<"):
			name := t.until('>')
			if _, taken := t.names[name]; taken || name == "" || strings.ContainsFunc(name, func(r rune) bool { return !posixClasses["Alnum"].has(r) }) {
				t.fail("a group's name is invalid or taken")
			}
			t.names[name] = t.groups + 1
		case t.setFlags() == ')':
			return ""
		default:
			opener = "(?:"
		}
	}
	if opener == "(" {
		t.groups++
	}
	t.enter()
	body := t.alternatives()
	if !t.accept(")") {
		t.fail("a group is not closed")
	}
	t.flags, t.depth = outer, t.depth-1
	return opener + body + ")"
}

// setFlags reads flags such as i-s, and returns the character that ends them.
func (t *translator) setFlags() rune {
	for on := true; ; {
		letter := t.next()
		switch bit := strings.IndexRune(flagLetters, letter); {
		case letter == ')' || letter == ':':
			return letter
		case letter == '-' && on:
			on = false
		case bit < 0:
			t.fail("there is no flag " + string(letter))
			return ')'
		case on:
			t.flags |= 1 << bit
		default:
			t.flags &^= 1 << bit
		}
	}
}

func (t *translator) escape() string {
	switch letter := t.next(); letter {
	case 'A', 'z', 'G':
		return `\` + string(letter)
	case 'Z':
		return t.lastLineEnd()
	case 'b', 'B':
		word, _ := t.predefined('w')
		forms := map[rune]string{'b': `(?:(?<=w)(?!w)|(?<!w)(?=w))`, 'B': `(?:(?<=w)(?=w)|(?<!w)(?!w))`}
		return strings.ReplaceAll(forms[letter], "w", word.String())
	case 'R':
		vertical, _ := t.predefined('v')
		return `(?:\r\n|` + vertical.String() + ")"
	case 'k':
		if !t.accept("<") {
			t.fail(`\k needs a name between < and >`)
		}
		group, known := t.names[t.until('>')]
		if !known {
			t.fail(`\k names no group`)
		}
		return t.backReference(group)
	case '1', '2', '3', '4', '5', '6', '7', '8', '9':
		group := int(letter - '0')
		for t.at("0123456789") && 10*group+int(t.rest[0]-'0') <= t.groups {
			group = 10*group + int(t.next()-'0')
		}
		return t.backReference(group)
	default:
		if class, ok := t.predefined(letter); ok {
			return class.String()
		}
		return t.character(t.escapedCharacter(letter))
	}
}

func (t *translator) backReference(group int) string {
	switch {
	case group > t.groups:
		return "(?!)"
	case t.flags&ignoreCase != 0:
		return fmt.Sprintf(`(?i:\k<%d>)`, group)
	}
	return fmt.Sprintf(`\k<%d>`, group)
}

func (t *translator) escapedCharacter(letter rune) rune {
	if i := strings.IndexRune("tnrfae", letter); i >= 0 {
		return rune("\t\n\r\f\a\x1b"[i])
	}
	switch letter {
	case 'c':
		return t.next() ^ 64
	case '0':
		digits := string(t.next())
		for t.at("01234567") && (len(digits) < 2 || len(digits) == 2 && digits[0] <= '3') {
			digits += string(t.next())
		}
		return t.codePoint(digits, 8)
	case 'x':
		if t.accept("{") {
			return t.codePoint(t.until('}'), 16)
		}
		return t.hexDigits(2)
	case 'u':
		unit := t.hexDigits(4)
		if utf16.IsSurrogate(unit) && t.accept(`\u`) {
			return utf16.DecodeRune(unit, t.hexDigits(4))
		}
		return unit
	case 'N', 'X':
		t.stop(sqlerr.Unsupported(`\%c in a regular expression`, letter))
	}
	if posixClasses["Alnum"].has(letter) {
		t.fail(`there is no escape \` + string(letter))
	}
	return letter
}

func (t *translator) hexDigits(count int) rune {
	digits := make([]rune, count)
	for i := range digits {
		digits[i] = t.next()
	}
	return t.codePoint(string(digits), 16)
}

func (t *translator) codePoint(digits string, base int) rune {
	n, err := strconv.ParseUint(digits, base, 32)
	if err != nil || n > unicode.MaxRune {
		t.fail(digits + " is no character's number")
		return 0
	}
	return rune(n)
}
