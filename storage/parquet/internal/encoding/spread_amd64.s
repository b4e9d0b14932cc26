//go:build !purego

#include "textflag.h"

// func spreadAVX2(lastRow, lastValue unsafe.Pointer, valid []uint64, width int, plan *spreadPlan, nulls unsafe.Pointer)
TEXT ·spreadAVX2(SB), NOSPLIT, $0-64
	MOVQ    lastRow+0(FP), DI
	MOVQ    lastValue+8(FP), SI
	MOVQ    valid_base+16(FP), R8
	MOVQ    valid_len+24(FP), BX
	MOVQ    width+40(FP), R9
	MOVQ    plan+48(FP), R10
	MOVQ    nulls+56(FP), AX
	VMOVDQU (AX), Y2
	ADDQ    R9, DI
	ADDQ    R9, SI

	// A register holds CX rows, and R11 masks as many bits.
	MOVL $32, AX
	XORL DX, DX
	DIVL R9
	MOVL AX, CX
	MOVL $1, R11
	SHLL CX, R11
	DECL R11

word:
	MOVQ -8(R8)(BX*8), DX
	LEAQ (R9)(R9*1), R12

register:
	ROLQ      CX, DX
	MOVL      DX, AX
	ANDL      R11, AX
	VPMOVSXBD (R10)(AX*8), Y0
	VPERMD    -32(SI), Y0, Y1
	VBLENDVPS Y0, Y2, Y1, Y1
	SUBQ      $32, DI
	VMOVDQU   Y1, (DI)
	POPCNTL   AX, AX
	IMULL     R9, AX
	SUBQ      AX, SI
	DECL      R12
	JNE       register
	DECQ      BX
	JNE       word
	VZEROUPPER
	RET
