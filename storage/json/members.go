package json

// members finds keys among some names. Most files keep one order, so it first tries what followed the last key before.
type members struct {
	names     []string
	places    map[string]int
	followers []int
	last      int
}

func (m *members) add(name string) int {
	if m.places == nil {
		m.places = map[string]int{}
	}
	m.places[name], m.names, m.followers = len(m.names), append(m.names, name), append(m.followers, -1)
	return len(m.names) - 1
}

// read returns the place of the key at some position, or -1 and the key, and where its value begins.
func (m *members) read(s *syntax, at int) (place int, key []byte, value int) {
	if len(m.names) > 0 && m.followers[m.last] >= 0 {
		place = m.followers[m.last]
		name, rest := m.names[place], s.lines[at:]
		if n := len(name); len(rest) > n+3 && rest[0] == '"' && rest[n+1] == '"' && rest[n+2] == ':' && string(rest[1:n+1]) == name {
			m.last = place
			return place, nil, s.space(at + n + 3)
		}
	}
	key, value = s.key(at)
	place, known := m.places[string(key)]
	if !known || value < 0 {
		return -1, key, value
	}
	// Only a name that is written as it is may be guessed.
	if isPlain(key) {
		m.followers[m.last] = place
	}
	m.last = place
	return place, key, value
}

func isPlain(text []byte) bool {
	for _, c := range text {
		if c < ' ' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}
