package inspect

import (
	"slices"

	"golang.org/x/arch/x86/x86asm"
)

func (b *body) decode(entry uintptr, code []byte) {
	for pc := entry; len(code) > 0; {
		instruction, err := x86asm.Decode(code, 64)
		if err != nil {
			b.erratic = true
			return
		}
		next := pc + uintptr(instruction.Len)
		for i, arg := range instruction.Args {
			memory, inMemory := arg.(x86asm.Mem)
			if target, ok := arg.(x86asm.Rel); ok {
				b.jumps(entry, next+uintptr(target))
			} else if i == 0 && instruction.Op == x86asm.CALL {
				b.erratic = true // It could be anything.
			}
			if inMemory && memory.Base == x86asm.RIP {
				b.uses(instruction.Op, i == 0, access{pc: pc, address: next + uintptr(int32(memory.Disp)), size: instruction.MemBytes})
			}
			if inMemory && (instruction.Op == x86asm.XCHG || instruction.Op == x86asm.XADD || instruction.Op == x86asm.CMPXCHG) {
				b.erratic = true // Tasks share some state.
			}
		}
		pc, code = next, code[instruction.Len:]
	}
}

// onlyReading are the operations that leave their first operand as it is.
var onlyReading = []x86asm.Op{x86asm.CMP, x86asm.TEST, x86asm.BT, x86asm.MUL, x86asm.IMUL, x86asm.DIV, x86asm.IDIV, x86asm.PUSH, x86asm.CALL}

func (b *body) uses(op x86asm.Op, asFirst bool, a access) {
	switch {
	case op == x86asm.LEA:
		b.pointsAt(a.address)
	case asFirst && !slices.Contains(onlyReading, op):
		b.stores(a.address)
	default:
		b.loads(a)
	}
}
