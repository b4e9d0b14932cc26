package encoding

import "github.com/gosql/gosql/internal/vector"

// spreadPortable moves the first count values to the rows that are valid, and gives the others the value null.
func spreadPortable[T vector.Value](values []T, count int, valid vector.Bitmap, null T) {
	choice := [2]T{null}
	for row := len(values) - 1; row >= count; {
		word := valid[row>>6] << (63 - row&63)
		for first := row &^ 63; row >= first; row-- {
			count -= int(word >> 63)
			choice[1] = values[count]
			values[row] = choice[word>>63]
			word <<= 1
		}
	}
}
