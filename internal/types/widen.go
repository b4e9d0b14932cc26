package types

// AsDecimal returns the decimal type that holds every value of an integral type, or a decimal type itself.
func (t Type) AsDecimal() Type {
	if !t.IsIntegral() {
		return t
	}
	return Decimal([...]int{3, 5, 10, 20}[t.Kind-KindByte], 0)
}

// WholeDigits returns the number of a decimal's digits before the point.
func (t Type) WholeDigits() int { return int(t.Precision - t.Scale) }

// Wider returns the type to which values of a and b convert where they meet:
// in CASE, UNION, IN, an array. It reports false if there is none.
func Wider(a, b Type, ansi bool) (Type, bool) {
	if a.Kind == b.Kind {
		return widerOfKind(a, b, ansi)
	}
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a.Kind == KindNull:
		return b, true
	case a.Kind == KindString:
		return widerThanString(b, ansi)
	case b.Kind == KindString:
		return widerThanString(a, ansi)
	case a.IsDatetime() && b.IsDatetime():
		if a.Kind == KindTimestamp {
			return a, true
		}
		return b, true
	case !a.IsNumeric() || !b.IsNumeric():
		return Null, false
	case b.Kind == KindDecimal:
		return widerOfKind(a.AsDecimal(), b, ansi)
	case b.Kind == KindFloat && (ansi || a.Kind == KindDecimal):
		return Double, true
	}
	return b, true
}

func widerThanString(t Type, ansi bool) (Type, bool) {
	switch {
	case t.IsNested():
		return Null, false
	case !ansi:
		return String, t.Kind != KindBoolean && t.Kind != KindBinary
	case t.IsIntegral():
		return Long, true
	case t.IsNumeric():
		return Double, true
	}
	return t, !t.IsInterval()
}

func widerOfKind(a, b Type, ansi bool) (Type, bool) {
	switch {
	case a.Kind == KindDecimal:
		whole := max(a.WholeDigits(), b.WholeDigits())
		scale := min(int(max(a.Scale, b.Scale)), MaxPrecision-whole)
		return Decimal(whole+scale, scale), true
	case a.IsInterval():
		return Interval(min(a.From, b.From), max(a.To, b.To)), true
	case a.Opaque != Plain || b.Opaque != Plain:
		return a, a.Opaque == b.Opaque
	case !a.IsNested():
		return a, true
	case len(a.Fields) != len(b.Fields):
		return Null, false
	}
	wider := Type{Kind: a.Kind, Fields: make([]Field, len(a.Fields))}
	for i, x := range a.Fields {
		y := b.Fields[i]
		t, ok := Wider(x.Type, y.Type, ansi)
		if !ok || !SameName(x.Name, y.Name) || a.Kind == KindMap && i == 0 && (CastMayGiveNull(x.Type, t) || CastMayGiveNull(y.Type, t)) {
			return Null, false
		}
		wider.Fields[i] = Field{Name: x.Name, Type: t, NotNull: x.NotNull && y.NotNull}
	}
	return wider, true
}

// Widest is Wider for any number of types.
func Widest(all []Type, ansi bool) (Type, bool) {
	widest, ok := Null, true
	for _, t := range all {
		if widest, ok = Wider(widest, t, ansi); !ok {
			break
		}
	}
	return widest, ok
}

// CastMayGiveNull reports whether a cast without ANSI mode may give NULL for a value, which a map's key must not be.
func CastMayGiveNull(from, to Type) bool {
	switch {
	case from.Kind == KindNull, from.Equal(to), to.Kind == KindString:
		return false
	case from.Kind == KindString:
		return to.Kind != KindBinary
	case from.IsFloating() && (to.Kind == KindTimestamp || to.IsIntegral()):
		return true
	case from.Kind == KindDate || to.Kind == KindDate:
		return !from.IsDatetime() || !to.IsDatetime()
	case to.Kind == KindDecimal:
		from = from.AsDecimal()
		holds := from.WholeDigits() < to.WholeDigits() || from.WholeDigits() == to.WholeDigits() && from.Scale <= to.Scale
		return from.Kind != KindBoolean && (from.Kind != KindDecimal || !holds)
	}
	return from.Kind == KindDecimal && to.IsIntegral()
}
