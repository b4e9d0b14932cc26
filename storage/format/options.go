package format

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
)

// Options are a user's options for a format, whose names match in any case.
// They keep the first fault, and note what was asked for, so that Err can refuse the rest.
type Options struct {
	values   map[string]string
	asked    map[string]bool
	lenient  bool
	timeZone string
	err      error
}

// NewOptions returns options that are read in a session with the given time zone.
func NewOptions(values map[string]string, timeZone string) *Options {
	o := &Options{values: map[string]string{}, asked: map[string]bool{}, timeZone: timeZone}
	for name, value := range values {
		o.values[strings.ToLower(name)] = value
	}
	return o
}

// Lookup returns the value of an option that may go by several names.
func (o *Options) Lookup(names ...string) (value string, given bool) {
	o.Ignore(names...)
	for _, name := range names {
		if value, given = o.values[strings.ToLower(name)]; given {
			break
		}
	}
	return value, given
}

// Ignore accepts options that cannot change a result.
func (o *Options) Ignore(names ...string) {
	for _, name := range names {
		o.asked[strings.ToLower(name)] = true
	}
}

// IgnoreOthers accepts all options that nobody asks for.
func (o *Options) IgnoreOthers() { o.lenient = true }

// Text returns an option, or else the fallback.
func (o *Options) Text(name, fallback string) string {
	if value, given := o.Lookup(name); given {
		return value
	}
	return fallback
}

// Bool returns an option that is true or false.
func (o *Options) Bool(name string, fallback bool) bool {
	return o.Choice(name, strconv.FormatBool(fallback), "true", "false") == "true"
}

// Count returns an option that is a whole number, or else 0.
func (o *Options) Count(name string) int {
	n, err := strconv.ParseUint(o.Text(name, "0"), 10, 31)
	if err != nil {
		o.Invalid(name, "a whole number")
	}
	return int(n)
}

// Choice returns the one of the choices that an option names, in any case.
func (o *Options) Choice(name, fallback string, choices ...string) string {
	value, given := o.Lookup(name)
	if i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, value) }); i >= 0 {
		return choices[i]
	}
	if given {
		o.Invalid(name, "one of "+strings.Join(choices, ", "))
	}
	return fallback
}

// Only refuses an option unless it has one of the values by which the format behaves.
func (o *Options) Only(name string, values ...string) {
	if value, given := o.Lookup(name); given && !slices.ContainsFunc(values, func(v string) bool { return strings.EqualFold(v, value) }) {
		o.Fail(sqlerr.Unsupported("the option %s = '%s'", name, value))
	}
}

// TimeZone returns the option timeZone, or else the session's zone.
func (o *Options) TimeZone() string { return o.Text("timeZone", o.timeZone) }

// Invalid notes that an option's value is not what it takes.
func (o *Options) Invalid(name, takes string) {
	o.Fail(sqlerr.New("INVALID_OPTIONS", "The option %s takes %s, not '%s'.", name, takes, o.Text(name, "")))
}

// Fail notes a fault, unless err is nil or there was one before.
func (o *Options) Fail(err error) {
	if o.err == nil {
		o.err = err
	}
}

// Err returns the first fault, or else refuses an option that nobody has asked for.
func (o *Options) Err() error {
	for _, name := range slices.Sorted(maps.Keys(o.values)) {
		if !o.asked[name] && !o.lenient {
			o.Fail(sqlerr.Unsupported("an option named %s for this format", name))
		}
	}
	return o.err
}
