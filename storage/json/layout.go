package json

// Layout names all that lies around the strings, numbers and words of a text. Texts in a row mostly share it.
type Layout uint64

// Layout returns that of the value's text, which is never 0. While it stays the same,
// a Value of an earlier text stands for the one in its place in the present text.
func (v Value) Layout() Layout { return v.document.layout }

// followLayout moves the parts of an array or object from the text before to the present one,
// which is much faster than finding them. If the layouts differ, it reports false and leaves them undefined.
func (d *Document) followLayout(before []byte) bool {
	parts, lines := d.parts, d.lines
	done, shift := int32(0), int32(0) // how much of the text before has been matched, and how far its end has moved
	matchesUpTo := func(end int32) bool {
		return int(end+shift) < len(lines) && string(before[done:end]) == string(lines[done+shift:end+shift])
	}
	for i := range parts {
		p := &parts[i]
		start, end := p.start, p.end
		if p.start, p.keyStart = start+shift, p.keyStart+shift; p.keyEnd > 0 {
			p.keyEnd += shift
		}
		if !p.nests {
			if !matchesUpTo(start) {
				return false
			}
			if p.end = int32(d.scalar(int(p.start))); p.end < 0 {
				return false
			}
			done, shift = end, p.end-end
		}
		p.shift = shift
	}
	if !matchesUpTo(parts[0].end) {
		return false
	}
	for i := range parts {
		if p := &parts[i]; p.nests {
			p.end += parts[p.after-1].shift
		}
	}
	return true
}
