package shell

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gosql/gosql/internal/output"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql"
	"github.com/gosql/gosql/storage"
)

// patience is how long Tab waits for a catalog, a folder or a file's columns.
const patience = 700 * time.Millisecond

type candidate struct{ text, kind string }

type token struct {
	kind sql.TokenKind
	text string
}

// tokens leaves out spaces and comments.
func (s *Shell) tokens(text string) (all []token) {
	dialect, options := s.Engine.Dialect()
	for kind, text := range sql.Tokens(text, dialect, options) {
		if kind != sql.Comment && strings.TrimSpace(text) != "" {
			all = append(all, token{kind, text})
		}
	}
	return all
}

// complete returns the word that ends at the cursor, and what may take its place.
func (s *Shell) complete(ctx context.Context, before, after string) (word string, found []candidate) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	add := func(kind string, names []string) {
		for _, name := range names {
			// A name that a terminal would obey, or that would end its quotes, is not offered.
			fits := strings.HasPrefix(strings.ToLower(name), strings.ToLower(word)) && name == output.Escape(name) && !strings.Contains(name, "'")
			if fits && !slices.ContainsFunc(found, func(c candidate) bool { return strings.EqualFold(c.text, name) }) {
				found = append(found, candidate{name, kind})
			}
		}
	}
	earlier := s.tokens(before)
	if n := len(earlier); n > 0 && isOpenQuote(earlier[n-1]) {
		folder, name := path.Split(earlier[n-1].text[1:])
		word = name
		add("files", filesIn(ctx, folder, strings.HasPrefix(name, ".")))
		return word, found
	}
	word = before[len(strings.TrimRightFunc(before, func(r rune) bool { return sql.InWord(r) || r == '\\' })):]
	earlier = s.tokens(strings.TrimSuffix(before, word))
	previous := func(n int) string {
		if n > len(earlier) {
			return ""
		}
		return strings.ToLower(earlier[len(earlier)-n].text)
	}
	switch {
	case strings.HasPrefix(word, `\`):
		add("commands", commandNames)
	case previous(2)+previous(1) == `\h`:
		add("functions", s.functionNames(ctx))
	case previous(2)+previous(1) == `\format`:
		add("formats", output.FormatNames)
	case previous(1) == "." && precedesTable(previous(3)):
		add("tables", quoted(s.names(ctx, &spec.ShowTables{Database: spec.Name{previous(2)}, Pattern: "*"}, 1)))
	case previous(1) == ".":
		add("columns", s.columnNames(ctx, before+after))
	case precedesTable(previous(1)) || previous(2)+previous(1) == `\d`:
		add("tables", quoted(s.names(ctx, &spec.ShowTables{Pattern: "*"}, 1)))
		fallthrough
	case previous(1) == "use":
		add("databases", quoted(s.names(ctx, &spec.ShowDatabases{Pattern: "*"}, 0)))
	default:
		if add("columns", s.columnNames(ctx, before+after)); word == "" {
			break
		}
		if add("keywords", inCaseOf(word, keywords)); len(earlier) > 0 && previous(1) != ";" {
			add("functions", s.functionNames(ctx))
		}
	}
	return word, found
}

func isOpenQuote(t token) bool {
	return (t.kind == sql.String || t.kind == sql.QuotedName) && (len(t.text) == 1 || t.text[0] != t.text[len(t.text)-1])
}

func precedesTable(word string) bool {
	return slices.Contains([]string{"from", "join", "into", "table", "view", "describe", "overwrite"}, word)
}

func inCaseOf(word string, keywords []string) []string {
	if word != strings.ToLower(word) {
		return keywords
	}
	return strings.Fields(strings.ToLower(strings.Join(keywords, " ")))
}

func quoted(names []string) []string {
	for i, name := range names {
		if strings.ContainsFunc(name, func(r rune) bool { return !sql.InWord(r) }) {
			names[i] = spec.Name{name}.String()
		}
	}
	return names
}

// names returns a column of a SHOW command's result. Completion keeps quiet about errors.
func (s *Shell) names(ctx context.Context, show spec.Statement, column int) (names []string) {
	result, _ := s.Engine.Execute(ctx, show)
	if local, ok := result.(*spec.Local); ok {
		for row := range local.Rows.Len {
			names = append(names, string(local.Rows.Columns[column].Bytes(row)))
		}
	}
	return names
}

func (s *Shell) functionNames(ctx context.Context) []string {
	return slices.DeleteFunc(s.names(ctx, &spec.ShowFunctions{System: true, User: true}, 0), func(name string) bool { return !sql.InWord(rune(name[0])) })
}

// columnNames returns the columns of the tables and files that stand in the FROM clauses of some text.
func (s *Shell) columnNames(ctx context.Context, text string) (names []string) {
	tokens, inFrom := s.tokens(text), false
	for i, t := range tokens {
		word := strings.ToLower(t.text)
		inFrom = precedesTable(word) || inFrom && (word == "as" || !isKeyword(word))
		if !precedesTable(word) && (word != "," || !inFrom) {
			continue
		}
		var table strings.Builder
		for j, part := range tokens[i+1:] {
			if j%2 == 1 && part.text != "." {
				break
			}
			table.WriteString(part.text)
		}
		statement, _, _ := s.Engine.Parse("SELECT * FROM " + table.String())
		if all, ok := statement.(*spec.Query); ok {
			if query, err := s.Engine.Analyze(ctx, all.Relation); err == nil {
				for _, field := range query.Schema() {
					names = append(names, field.Name)
				}
			}
		}
	}
	return quoted(names)
}

func filesIn(ctx context.Context, folder string, withHidden bool) (names []string) {
	files, resolved, err := storage.Resolve(cmp.Or(folder, "."))
	if err != nil {
		return nil
	}
	entries, _ := files.List(ctx, resolved)
	for _, entry := range entries {
		name := path.Base(entry.Path)
		if entry.IsDir {
			name += "/"
		}
		if withHidden || !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return names
}
