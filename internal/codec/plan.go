package codec

import (
	"reflect"
	"strings"
	"sync"
	"time"
	"unsafe"
)

// plan is the compiled codec of a type. Its decode fills memory that is zero.
type plan struct {
	typ       reflect.Type
	flat      bool
	immutable bool
	minSize   uintptr // of an encoded value
	encode    func(e *Encoder, p unsafe.Pointer)
	decode    func(d *Decoder, p unsafe.Pointer)
}

var plans sync.Map // from reflect.Type to *plan

func planFor(t reflect.Type) *plan {
	if known, ok := plans.Load(t); ok {
		return known.(*plan)
	}
	known, _ := plans.LoadOrStore(t, compile(t))
	return known.(*plan)
}

// planLater is for the types behind references, which may lead back to the one being compiled.
func planLater(t reflect.Type) func() *plan {
	return sync.OnceValue(func() *plan { return planFor(t) })
}

func compile(t reflect.Type) *plan {
	pl := &plan{typ: t, minSize: 1}
	switch t.Kind() {
	case reflect.String:
		pl.immutable = true
		pl.encode = func(e *Encoder, p unsafe.Pointer) {
			text := *(*string)(p)
			e.number(uint64(len(text)))
			e.Bytes = append(e.Bytes, text...)
		}
		pl.decode = func(d *Decoder, p unsafe.Pointer) { *(*string)(p) = d.text() }
	case reflect.Struct:
		if pl.compileStruct(); t == reflect.TypeFor[time.Time]() {
			pl.dropMonotonicClock()
		}
	case reflect.Array:
		pl.compileArray()
	case reflect.Slice:
		pl.compileSlice()
	case reflect.Interface:
		pl.compileInterface()
	case reflect.Pointer:
		pl.compilePointer()
	case reflect.Map:
		pl.compileMap()
	case reflect.Func:
		pl.compileFunc()
	case reflect.Chan, reflect.UnsafePointer:
		pl.compileLocal()
	default:
		pl.compileFlat()
	}
	return pl
}

func (pl *plan) compileFlat() {
	size := pl.typ.Size()
	pl.flat, pl.immutable, pl.minSize = true, true, size
	pl.encode = func(e *Encoder, p unsafe.Pointer) { e.memory(p, size) }
	pl.decode = func(d *Decoder, p unsafe.Pointer) { d.memory(p, size) }
}

type field struct {
	name   string
	offset uintptr
	plan   *plan
}

func (pl *plan) compileStruct() {
	var fields []field
	pl.flat, pl.immutable, pl.minSize = true, true, 0
	for f := range pl.typ.Fields() {
		if staysBehind(f) {
			pl.flat, pl.immutable = false, false
			continue
		}
		inner := fieldPlan(pl.typ, f)
		fields = append(fields, field{name: f.Name, offset: f.Offset, plan: inner})
		pl.flat, pl.immutable = pl.flat && inner.flat, pl.immutable && inner.immutable
		pl.minSize += inner.minSize
	}
	if pl.flat {
		pl.compileFlat()
		return
	}
	pl.encode = func(e *Encoder, p unsafe.Pointer) {
		for i := range fields {
			f := &fields[i]
			if f.plan.encode(e, unsafe.Add(p, f.offset)); e.err != nil {
				e.err.within(pl.typ, p, f.name)
				return
			}
		}
	}
	pl.decode = func(d *Decoder, p unsafe.Pointer) {
		for i := range fields {
			fields[i].plan.decode(d, unsafe.Add(p, fields[i].offset))
		}
	}
}

// dropMonotonicClock leaves a time's wall clock, as the other counts from the start of its process.
func (pl *plan) dropMonotonicClock() {
	encodeFields := pl.encode
	pl.encode = func(e *Encoder, p unsafe.Pointer) {
		if t := *(*time.Time)(p); !e.copying && t != t.Round(0) { // Equal ignores the difference.
			p = unsafe.Pointer(new(t.Round(0)))
		}
		encodeFields(e, p)
	}
}

func staysBehind(f reflect.StructField) bool {
	switch f.Type {
	case reflect.TypeFor[sync.Mutex](), reflect.TypeFor[sync.RWMutex](), reflect.TypeFor[sync.Pool]():
		return true
	}
	return f.Tag.Get("codec") == "-"
}

// fieldPlan knows what two types of the standard library mean by their pointers.
func fieldPlan(parent reflect.Type, f reflect.StructField) *plan {
	switch {
	case parent.PkgPath() == "sync/atomic" && f.Type.Kind() == reflect.UnsafePointer:
		return planFor(parent.Field(0).Type.Elem()) // atomic.Pointer[T] begins with a [0]*T.
	case parent.PkgPath() == "unique": // A copy of a handle would not equal its like.
		handle := &plan{typ: parent, minSize: 1}
		handle.compileLocal()
		return handle
	}
	return planFor(f.Type)
}

// within notes the struct in which a refused value lies.
func (e *Error) within(t reflect.Type, p unsafe.Pointer, field string) {
	const enoughToFindIt = 4
	if len(e.fields) < enoughToFindIt {
		name, _, _ := strings.Cut(t.String(), "[")
		e.fields = append(e.fields, name+"."+field)
	}
	if placed, ok := reflect.TypeAssert[interface{ Origin() string }](reflect.NewAt(t, p)); ok && e.Origin == "" {
		e.Origin = placed.Origin()
	}
}

func (pl *plan) compileArray() {
	elem, n := planFor(pl.typ.Elem()), pl.typ.Len()
	if elem.flat || n == 0 {
		pl.compileFlat()
		return
	}
	pl.immutable, pl.minSize = elem.immutable, elem.minSize*uintptr(n)
	pl.encode = func(e *Encoder, p unsafe.Pointer) { elem.encodeEach(e, p, n) }
	pl.decode = func(d *Decoder, p unsafe.Pointer) { elem.decodeEach(d, p, n) }
}

func (pl *plan) encodeEach(e *Encoder, p unsafe.Pointer, n int) {
	if pl.flat {
		e.memory(p, pl.minSize*uintptr(n))
		return
	}
	size := pl.typ.Size()
	for i := 0; i < n && e.err == nil; i++ {
		e.nested(pl, unsafe.Add(p, size*uintptr(i)))
	}
}

func (pl *plan) decodeEach(d *Decoder, p unsafe.Pointer, n int) {
	if pl.flat {
		d.memory(p, pl.minSize*uintptr(n))
		return
	}
	size := pl.typ.Size()
	for i := 0; i < n && d.err == nil; i++ {
		pl.decode(d, unsafe.Add(p, size*uintptr(i)))
	}
}

func (pl *plan) compileSlice() {
	elem, alignment := planLater(pl.typ.Elem()), pl.typ.Elem().Align()
	pl.encode = func(e *Encoder, p unsafe.Pointer) {
		header := *(*[]byte)(p) // Every slice has this layout.
		if header == nil {
			e.number(0)
			return
		}
		e.number(uint64(len(header)) + 1)
		elem().encodeEach(e, unsafe.Pointer(unsafe.SliceData(header)), len(header))
	}
	pl.decode = func(d *Decoder, p unsafe.Pointer) {
		tag, each := d.number(), elem()
		if tag == 0 || !d.holds(tag-1, each.minSize) {
			return
		}
		n := int(tag - 1)
		var data unsafe.Pointer
		if each.flat {
			data = d.allocate(n*int(each.minSize), alignment)
		} else {
			data = reflect.MakeSlice(pl.typ, n, n).UnsafePointer()
		}
		*(*sliceHeader)(p) = sliceHeader{data: data, length: n, capacity: n}
		each.decodeEach(d, data, n)
	}
}

type sliceHeader struct {
	data             unsafe.Pointer
	length, capacity int
}

func (pl *plan) compileInterface() {
	pl.encode = func(e *Encoder, p unsafe.Pointer) {
		value := reflect.NewAt(pl.typ, p).Elem().Elem()
		if !value.IsValid() {
			e.number(tagNil)
			return
		}
		t := value.Type()
		if address := addressOfType(t); !e.imageReference(address) && !e.keep(address) {
			e.refuse("the type %s was made by reflection, and cannot go to another process", t)
		}
		addressable := reflect.New(t)
		addressable.Elem().Set(value)
		e.nested(planFor(t), addressable.UnsafePointer())
	}
	pl.decode = func(d *Decoder, p unsafe.Pointer) {
		address := d.reference(d.number())
		if address == nil {
			return
		}
		t := typeAt(address)
		value := reflect.New(t)
		planFor(t).decode(d, value.UnsafePointer())
		reflect.NewAt(pl.typ, p).Elem().Set(value.Elem())
	}
}
