package inspect

import "encoding/binary"

// decode knows the few forms in which the compiler reaches a symbol: a branch, or ADRP
// for its page and then a load, a store or an ADD. It does not tell what is steady.
func (b *body) decode(entry uintptr, code []byte) {
	b.erratic = true
	word := func(at int) uint32 {
		if at+4 > len(code) {
			return 0
		}
		return binary.LittleEndian.Uint32(code[at:])
	}
	for at := 0; at < len(code); at += 4 {
		pc, op := entry+uintptr(at), word(at)
		if op&0x7c000000 == 0x14000000 { // B, BL
			b.jumps(entry, pc+uintptr(int32(op<<6)>>4))
		}
		if op&0x9f000000 != 0x90000000 { // ADRP
			continue
		}
		pages := int32(op<<8)>>13<<2 | int32(op>>29&3)
		page, next := pc&^0xfff+uintptr(pages)<<12, word(at+4)
		offset, scale := uintptr(next>>10&0xfff), next>>30
		switch pair := word(at + 8); {
		case next&0x3b000000 == 0x39000000 && next>>22&3 == 0: // STR
			b.stores(page + offset<<scale)
		case next&0x3b000000 == 0x39000000: // LDR
			b.loads(access{pc: pc, address: page + offset<<scale, size: 1 << scale})
		case next&0xffc00000 != 0x91000000: // not ADD
		case pair&0xffff8000 == 0xa9400000 && pair>>5&31 == next&31: // LDP of two words from there
			b.loads(access{pc: pc, address: page + offset, size: 8})
			b.loads(access{pc: pc, address: page + offset + 8, size: 8})
		default:
			b.pointsAt(page + offset)
		}
	}
}
