package sql

import (
	"strconv"
	"strings"
	"testing"
)

func TestSubstitute(t *testing.T) {
	variables := map[string]string{"day": "2024-01-01", "path": "/in/${day}", "env:USER": "ann", "loop": "${hivevar:loop}", "x0": "0123456789"}
	for i := 1; i < 30; i++ {
		variables["x"+strconv.Itoa(i)] = strings.Repeat("${x"+strconv.Itoa(i-1)+"}", 10)
	}
	for text, want := range map[string]string{
		"'${day}' ${hivevar:day} ${hiveconf:day}": "'2024-01-01' 2024-01-01 2024-01-01",
		"${path}/${env:USER}":                     "/in/2024-01-01/ann",
		"a${missing}b ${env:MISSING}":             "ab ${env:MISSING}",
		"$day ${} ${a b} ${day} ${day":            "$day ${} ${a b} 2024-01-01 ${day",
		"${loop}":                                 "[INVALID_VARIABLE_SUBSTITUTION] The value of ${hivevar:loop} refers to itself.",
		"${x29}":                                  "[INVALID_VARIABLE_SUBSTITUTION] Variables expand to more than 16 MB or nest more than 40 deep.",
	} {
		got, err := Substitute(text, func(name string) (string, bool) {
			value, ok := variables[name]
			return value, ok
		})
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
