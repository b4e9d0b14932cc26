package analyzer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

const (
	maxSuggestions = 5
	comparedBytes  = 64 // of each name, since comparing costs the product of their lengths
)

// nearest lists the candidates that are the fewest edits away from name, and at most maxEdits.
func nearest(name spec.Name, candidates []spec.Name, maxEdits int) string {
	normalize := func(name spec.Name) string {
		text := fold(strings.Join(name, "."))
		return text[:min(len(text), comparedBytes)]
	}
	type suggestion struct {
		name  spec.Name
		edits int
	}
	var near []suggestion
	wanted := normalize(name)
	for _, candidate := range candidates {
		if edits := levenshtein.ComputeDistance(wanted, normalize(candidate[max(len(candidate)-len(name), 0):])); edits <= maxEdits {
			near = append(near, suggestion{candidate, edits})
		}
	}
	slices.SortStableFunc(near, func(a, b suggestion) int { return cmp.Compare(a.edits, b.edits) })
	names := make([]string, min(len(near), maxSuggestions))
	for i := range names {
		names[i] = quote(near[i].name...)
	}
	return strings.Join(names, ", ")
}

func errUnresolvedColumn(name spec.Name, attributes []attribute) error {
	const message = "A column, variable, or function parameter with name %s cannot be resolved."
	if len(attributes) == 0 {
		return sqlerr.New("UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", message, quote(name...))
	}
	candidates := make([]spec.Name, len(attributes))
	for i, a := range attributes {
		full := a.fullName()
		candidates[i] = full[max(len(full)-len(name), 0):]
	}
	return sqlerr.New("UNRESOLVED_COLUMN.WITH_SUGGESTION", message+" Did you mean one of the following? [%s].",
		quote(name...), nearest(name, candidates, comparedBytes))
}

func errUnresolvedRoutine(name string) error {
	var candidates []spec.Name
	for _, known := range slices.Sorted(maps.Keys(function.Documented())) {
		candidates = append(candidates, spec.Name{known})
	}
	if near := nearest(spec.Name{name}, candidates, 1+len(name)/4); near != "" {
		return sqlerr.New("UNRESOLVED_ROUTINE", "Cannot resolve routine %s. Did you mean one of the following? [%s].", quote(name), near)
	}
	return sqlerr.New("UNRESOLVED_ROUTINE", "Cannot resolve routine %s.", quote(name))
}
