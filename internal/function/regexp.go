package function

import (
	"cmp"
	"unicode/utf8"

	"github.com/gosql/gosql/internal/function/javaregex"
	"github.com/gosql/gosql/internal/javatext"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func regularExpressions() []Scalar {
	texts := types.Array(types.String)
	return []Scalar{
		fallible("rlike", "Whether a regular expression matches anywhere in a string.", Example{`'a12' RLIKE '[0-9]{2}$'`, "true"},
			takes(types.Boolean, types.String, types.String), matching(giving[bool], func(c *cell, r *javaregex.Regexp) bool {
				found, err := r.Matches(c.text(0))
				return c.passes(err) && found
			}), "regexp", "regexp_like"),
		fallible("regexp_count", "Counts the matches of a regular expression.", Example{"regexp_count('a1b22', '[0-9]+')", "2"},
			takes(types.Int, types.String, types.String), matching(giving[int32], func(c *cell, r *javaregex.Regexp) (count int32) {
				c.err = r.Each(c.text(0), func(javaregex.Match) bool {
					count++
					return true
				})
				return count
			})),
		fallible("regexp_instr", "The position of a regular expression's first match, from 1, or 0.", Example{"regexp_instr('año 12', '[0-9]')", "5"},
			takesAtLeast(2, types.Int, types.String, types.String, types.Int), matching(giving[int32], func(c *cell, r *javaregex.Regexp) (position int32) {
				c.err = r.Each(c.text(0), func(m javaregex.Match) bool {
					position = int32(javatext.Length(c.text(0)[:m.Start])) + 1
					return false
				})
				return position
			})),
		fallible("regexp_substr", "A regular expression's first match, or NULL.", Example{"regexp_substr('a12b3', '[0-9]+')", "12"},
			takes(types.String, types.String, types.String), matching(givingPart, func(c *cell, r *javaregex.Regexp) []byte {
				match := firstMatch(c, r, 0)
				if len(match) == 0 {
					c.setNull()
				}
				return match
			})),
		fallible("regexp_extract", "A group of a regular expression's first match, group 1 if left out, or an empty string.",
			Example{"regexp_extract('k=v', '(.)=(.)', 2)", "v"},
			takesAtLeast(2, types.String, types.String, types.String, types.Int), matching(givingPart, func(c *cell, r *javaregex.Regexp) []byte {
				return firstMatch(c, r, c.intOr(2, 1))
			})),
		fallible("regexp_extract_all", "A group of each match of a regular expression, group 1 if left out.", Example{"regexp_extract_all('a1b2', '([a-z])')", `["a","b"]`},
			takesAtLeast(2, texts, types.String, types.String, types.Int), matchingList(func(c *cell, r *javaregex.Regexp, groups *vector.Vector) {
				c.passes(r.Each(c.text(0), func(m javaregex.Match) bool {
					appendText(groups, matchGroup(c, r, &m, c.intOr(2, 1)))
					return true
				}))
			})),
		fallible("regexp_replace", "Replaces each match of a regular expression, from a position on. $1 stands for a group.",
			Example{"regexp_replace('k=v', '(.)=(.)', '$2=$1')", "v=k"},
			checked(3, 4, takesAtLeast(3, types.String, types.String, types.String, types.String, types.Int), constant(3), positiveStart),
			matching(givingPart, replaceMatches)),
		fallible("split", "Cuts a string at each match of a regular expression, into at most a number of parts if that is positive.",
			Example{"split('a,b;c', '[,;]')", `["a","b","c"]`},
			takesAtLeast(2, texts, types.String, types.String, types.Int), matchingList(splitText)),
		fallible("str_to_map", "Makes a map from a string, given regular expressions for what lies between pairs and within them: ',' and ':' if left out.",
			Example{"str_to_map('a:1,b')", `{"a":"1","b":null}`},
			takesAtLeast(1, types.Map(types.String, types.String), types.String, types.String, types.String), withKeyCheck(perKernel(textToMap))),
	}
}

func regexpMemo() *memo[*javaregex.Regexp] {
	return &memo[*javaregex.Regexp]{compile: javaregex.Compile}
}

// matching hands compute the regular expression that the second argument spells.
func matching[R any](driver func(func(*cell) R) kernelMaker, compute func(*cell, *javaregex.Regexp) R) kernelMaker {
	return perKernel(func(Site) kernelMaker {
		patterns := regexpMemo()
		return driver(func(c *cell) (result R) {
			if r, err := patterns.get(c.text(1)); c.passes(err) {
				return compute(c, r)
			}
			return result
		})
	})
}

func matchingList(build func(*cell, *javaregex.Regexp, *vector.Vector)) kernelMaker {
	return perKernel(func(Site) kernelMaker {
		patterns := regexpMemo()
		return givingList(func(c *cell, elements *vector.Vector) {
			if r, err := patterns.get(c.text(1)); c.passes(err) {
				build(c, r, elements)
			}
		})
	})
}

func matchGroup(c *cell, r *javaregex.Regexp, m *javaregex.Match, group int64) []byte {
	if group < 0 || group > int64(r.Groups()) {
		c.reject("INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX", "`%s` asks for group %d, but the regular expression has %d.", c.Name, group, r.Groups())
		return nil
	}
	return m.Group(int(group))
}

func firstMatch(c *cell, r *javaregex.Regexp, group int64) (text []byte) {
	c.passes(r.Each(c.text(0), func(m javaregex.Match) bool {
		text = matchGroup(c, r, &m, group)
		return false
	}))
	return text
}

func positiveStart(s Site) error {
	if len(s.Args) == 4 {
		if start := s.Constant(3); start.Type.IsIntegral() && !start.IsNull(0) && start.Int(0) < 1 {
			return s.mismatch("VALUE_OUT_OF_RANGE", "the position must be at least 1")
		}
	}
	return nil
}

func replaceMatches(c *cell, r *javaregex.Regexp) []byte {
	text := c.text(0)
	start, halved := javatext.PrefixSize(text, c.intOr(3, 1)-1)
	if halved {
		start += utf8.UTFMax
	}
	if start > 0 && start == len(text) {
		return text
	}
	c.scratch = append(c.scratch[:0], text[:start]...)
	text, end := text[start:], 0
	c.passes(r.Each(text, func(m javaregex.Match) (ok bool) {
		if c.scratch, ok = r.Expand(append(c.scratch, text[end:m.Start]...), c.text(2), &m); !ok {
			c.reject("INVALID_REGEXP_REPLACE", `The replacement '%s' ends with \, or has a $ that names no group. Write \$ for a dollar sign.`, c.text(2))
		}
		end = m.End
		return ok && c.fitsText(int64(len(c.scratch)))
	}))
	c.scratch = append(c.scratch, text[end:]...)
	return c.scratch
}

// eachPart cuts text as Java's split does, but keeps the empty parts at its end.
func eachPart(r *javaregex.Regexp, text []byte, limit int64, yield func([]byte)) error {
	end := 0
	err := r.Each(text, func(m javaregex.Match) bool {
		if limit != 1 && m.End > 0 {
			yield(text[end:m.Start])
			end, limit = m.End, limit-1
		}
		return limit != 1
	})
	yield(text[end:])
	return err
}

func splitText(c *cell, r *javaregex.Regexp, parts *vector.Vector) {
	text, limit := c.text(0), c.intOr(2, -1)
	if separator := r.Literal(); len(separator) == 1 && limit <= 0 {
		parts.AppendParts(text, separator[0])
		return
	}
	if len(c.text(1)) == 0 {
		if count := int64(utf8.RuneCount(text)); limit <= 0 || limit > count {
			limit = count
		}
	}
	c.err = eachPart(r, text, limit, func(part []byte) { appendText(parts, part) })
}

func textToMap(Site) kernelMaker {
	betweenPairs, withinPairs := regexpMemo(), regexpMemo()
	return givingList(func(c *cell, entries *vector.Vector) {
		between, betweenErr := betweenPairs.get(c.textOr(1, ","))
		within, withinErr := withinPairs.get(c.textOr(2, ":"))
		if !c.passes(cmp.Or(betweenErr, withinErr)) {
			return
		}
		c.passes(eachPart(between, c.text(0), -1, func(pair []byte) {
			entries.Grow(1)
			parts := 0
			c.passes(eachPart(within, pair, 2, func(part []byte) {
				appendText(entries.Children[parts], part)
				parts++
			}))
			if parts == 1 {
				entries.Children[1].AppendNulls(1)
			}
		}))
	})
}
