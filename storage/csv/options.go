package csv

import (
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/cell"
)

// options are those of reading and of writing, since a table's serve both.
type options struct {
	separator              string
	quote, escape, comment byte // 0 for none
	header, multiLine      bool
	trimLeft, trimRight    bool
	null, empty            string
	style                  cell.Style

	infer                 bool
	skipRows              int
	enforce               string // the option enforceSchema, or empty
	decimalComma          bool
	nan, inf, negativeInf string
	// Giving one of these options turns its check off.
	hasSeparator, hasSkipRows, hasLocale bool

	quoteAll bool
}

// commaLocales write 1.234,5.
var commaLocales = []string{"da", "da-DK", "de", "de-DE", "es", "es-ES", "id", "id-ID", "it", "it-IT", "nl", "nl-NL", "pt-BR", "tr", "tr-TR"}

func readOptions(given *format.Options, writing bool) options {
	o := options{
		quote: character(given, "quote", `"`), escape: character(given, "escape", `\`), comment: character(given, "comment", ""),
		header: given.Bool("header", false), multiLine: given.Bool("multiLine", false),
		trimLeft: given.Bool("ignoreLeadingWhiteSpace", writing), trimRight: given.Bool("ignoreTrailingWhiteSpace", writing),
		null: given.Text("nullValue", ""), empty: given.Text("emptyValue", ""), style: cell.StyleOf(given),
		infer: given.Bool("inferSchema", false), skipRows: given.Count("skipRows"), enforce: given.Choice("enforceSchema", "", "true", "false"),
		nan: given.Text("nanValue", "NaN"), inf: given.Text("positiveInf", "Inf"), negativeInf: given.Text("negativeInf", "-Inf"),
		quoteAll: given.Bool("quoteAll", false),
	}
	_, o.hasSkipRows = given.Lookup("skipRows")
	if o.separator, o.hasSeparator = given.Lookup("sep", "delimiter"); !o.hasSeparator {
		o.separator = ","
	}
	o.separator = strings.NewReplacer(`\t`, "\t", `\\`, `\`, `\u0001`, "\x01").Replace(o.separator)
	if o.separator == "" || strings.ContainsAny(o.separator, "\r\n\x00"+string(rune(o.quote))) {
		given.Invalid("sep", "some text without a line break or the quote")
	}
	var locale string
	if locale, o.hasLocale = given.Lookup("locale"); o.hasLocale {
		patterns := o.style.Date + " " + o.style.Timestamp + " " + o.style.TimestampNTZ
		o.decimalComma = slices.Contains(commaLocales, locale)
		if locale != "en" && locale != "en-US" && (!o.decimalComma || strings.Contains(patterns, "MMM") || strings.ContainsAny(patterns, "EaG")) {
			given.Fail(sqlerr.Unsupported("the locale %s here", locale))
		}
	}
	given.Only("escapeQuotes", "true")
	given.Only("preferDate", "true")
	given.Only("charToEscapeQuoteEscaping", string(rune(o.escape)))
	given.Only("unescapedQuoteHandling", "STOP_AT_DELIMITER")
	given.Ignore("samplingRatio", "maxColumns", "maxCharsPerColumn", "inputBufferSize", "columnPruning")
	return o
}

func character(given *format.Options, name, fallback string) byte {
	value := given.Text(name, fallback)
	if len(value) > 1 || value == "\r" || value == "\n" {
		given.Invalid(name, "one ASCII character")
	}
	return (value + "\x00")[0]
}
