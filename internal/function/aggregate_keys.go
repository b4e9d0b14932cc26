package function

import (
	"slices"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// sortMaps orders the entries of every map within a value, so that equal maps make one group.
func sortMaps() []Scalar {
	return []Scalar{{Name: "(sort maps)", Resolve: checked(1, 1, givesFirst), Total: true, Kernel: always(func(out *vector.Vector, args []*vector.Vector) error {
		out.Reset(out.Type, 0).Append(args[0], nil)
		sortEntries(out)
		return nil
	})}}
}

// sortEntries changes a vector whose lists share no elements.
func sortEntries(v *vector.Vector) {
	if !v.Type.Contains(types.KindMap) {
		return
	}
	for _, child := range v.Children {
		sortEntries(child)
	}
	if entries := v.Children[0]; v.Type.Kind == types.KindMap && entries.Len > 0 {
		order, keys := appendSpan(nil, vector.Span{Len: int32(entries.Len)}), entries.Children[0]
		for _, span := range v.Values[vector.Span]() {
			slices.SortFunc(order[span.Start:][:span.Len], func(a, b int32) int { return vector.Compare(keys, int(a), keys, int(b)) })
		}
		v.Children[0] = entries.Clone(order)
	}
}
