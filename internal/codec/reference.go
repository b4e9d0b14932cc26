package codec

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"time"
	"unsafe"

	"github.com/gosql/gosql/internal/memory"
)

// A pointer, map, function or channel is one word, and its encoding begins with one of these.
const (
	tagNil   = iota
	tagNew   // what it refers to follows
	tagImage // an offset into the binary follows
	tagProxy // a Proxy follows
	tagKept  // the next of the words that a Copier shares
	tagSeen  // plus n: the same as the nth tagNew or tagProxy
)

// encodeWord handles nil and repeats, and leaves the rest to first.
func (pl *plan) encodeWord(first func(e *Encoder, p, address unsafe.Pointer)) {
	pl.encode = func(e *Encoder, p unsafe.Pointer) {
		address := *(*unsafe.Pointer)(p)
		if address == nil {
			e.number(tagNil)
		} else if n, ok := e.seen[identity{address, pl}]; ok {
			e.number(tagSeen + n)
		} else {
			first(e, p, address)
		}
	}
}

// decodeWord handles all but tagNew, for which fresh sets the word, adds it to seen and fills it.
func (pl *plan) decodeWord(fresh func(d *Decoder, word *unsafe.Pointer)) {
	pl.decode = func(d *Decoder, p unsafe.Pointer) {
		switch tag := d.number(); {
		case tag == tagNew && fresh != nil:
			fresh(d, (*unsafe.Pointer)(p))
		case tag == tagProxy:
			d.restore(pl.typ, p)
		default:
			*(*unsafe.Pointer)(p) = d.reference(tag)
		}
	}
}

func (e *Encoder) introduce(tag uint64, address unsafe.Pointer, pl *plan) {
	if e.seen == nil {
		e.seen = map[identity]uint64{}
	}
	e.seen[identity{address, pl}] = uint64(len(e.seen))
	e.number(tag)
}

// keep passes a word on as it is, if this is a copy within the process.
func (e *Encoder) keep(address unsafe.Pointer) bool {
	if e.copying {
		e.number(tagKept)
		e.kept = append(e.kept, address)
	}
	return e.copying
}

func (d *Decoder) reference(tag uint64) unsafe.Pointer {
	switch {
	case tag == tagNil:
		return nil
	case tag == tagImage:
		if address := imageAddress(d.number()); address != nil && d.err == nil {
			return address
		}
	case tag == tagKept && len(d.kept) > 0:
		address := d.kept[0]
		d.kept = d.kept[1:]
		return address
	case tag >= tagSeen && tag-tagSeen < uint64(len(d.seen)) && d.seen[tag-tagSeen] != nil:
		return d.seen[tag-tagSeen]
	}
	d.fail(ErrDamaged)
	return nil
}

func (e *Encoder) proxy(proxy Proxy, address unsafe.Pointer, pl *plan) {
	e.introduce(tagProxy, address, pl)
	e.nested(For[Proxy]().plan, unsafe.Pointer(&proxy))
}

func (d *Decoder) restore(t reflect.Type, p unsafe.Pointer) {
	n := len(d.seen)
	d.seen = append(d.seen, nil)
	var proxy Proxy
	if For[Proxy]().plan.decode(d, unsafe.Pointer(&proxy)); d.err != nil {
		return
	}
	if d.ctx == nil {
		d.fail(fmt.Errorf("a %s cannot be part of an element that is shuffled", t))
		return
	}
	value, err := proxy.Restore(d.ctx)
	if err != nil {
		d.fail(err)
		return
	}
	reflect.NewAt(t, p).Elem().Set(reflect.ValueOf(value))
	d.seen[n] = *(*unsafe.Pointer)(p)
}

// compileLocal is for a word that means nothing in another process.
func (pl *plan) compileLocal() {
	pl.encodeWord(func(e *Encoder, _, address unsafe.Pointer) {
		if !e.keep(address) {
			e.refuse("a %s cannot leave its process", pl.typ)
		}
	})
	pl.decodeWord(nil)
}

func (pl *plan) compilePointer() {
	constant := false // Whether it points to something that never changes, and is known by its address.
	switch pl.typ {
	case reflect.TypeFor[*memory.Budget](), reflect.TypeFor[*os.File]():
		pl.compileLocal()
		return
	case reflect.TypeOf(errors.ErrUnsupported), reflect.TypeOf(pl.typ), reflect.TypeFor[*time.Location]():
		constant = true
	}
	portable := pl.typ.Implements(reflect.TypeFor[Portable]())
	elem := planLater(pl.typ.Elem())
	pl.encodeWord(func(e *Encoder, p, address unsafe.Pointer) {
		switch {
		case constant && e.imageReference(address):
		case (constant || portable) && e.keep(address):
		case portable:
			e.proxy(reflect.NewAt(pl.typ, p).Elem().Interface().(Portable).Proxy(), address, pl)
		default:
			e.introduce(tagNew, address, pl)
			e.nested(elem(), address)
		}
	})
	pl.decodeWord(func(d *Decoder, word *unsafe.Pointer) {
		*word = reflect.New(elem().typ).UnsafePointer()
		d.seen = append(d.seen, *word)
		elem().decode(d, *word)
	})
}

func (pl *plan) compileMap() {
	keys, values := planLater(pl.typ.Key()), planLater(pl.typ.Elem())
	pl.encodeWord(func(e *Encoder, p, address unsafe.Pointer) {
		e.introduce(tagNew, address, pl)
		m := reflect.NewAt(pl.typ, p).Elem()
		e.number(uint64(m.Len()))
		key, value := reflect.New(keys().typ), reflect.New(values().typ)
		for entry := m.MapRange(); e.err == nil && entry.Next(); {
			key.Elem().SetIterKey(entry)
			value.Elem().SetIterValue(entry)
			e.nested(keys(), key.UnsafePointer())
			e.nested(values(), value.UnsafePointer())
		}
	})
	pl.decodeWord(func(d *Decoder, word *unsafe.Pointer) {
		n := d.number()
		if !d.holds(n, keys().minSize+values().minSize) {
			return
		}
		m := reflect.MakeMapWithSize(pl.typ, int(n))
		*word = m.UnsafePointer()
		d.seen = append(d.seen, *word)
		key, value := reflect.New(keys().typ), reflect.New(values().typ)
		for ; n > 0 && d.err == nil; n-- {
			key.Elem().SetZero()
			value.Elem().SetZero()
			keys().decode(d, key.UnsafePointer())
			values().decode(d, value.UnsafePointer())
			m.SetMapIndex(key.Elem(), value.Elem())
		}
	})
}
