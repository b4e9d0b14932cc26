//go:build !purego

#include "greatest_amd64.h"
#include "textflag.h"

// UNPACK writes the group at SI to offset(DI), and moves SI past it.
#define UNPACK(offset) \
	VMOVDQU     (SI), X0               \
	VINSERTI128 $1, (SI)(DX*1), Y0, Y0 \
	VPSHUFB     Y1, Y0, Y0             \
	VPSRLVD     Y2, Y0, Y0             \
	VPAND       Y3, Y0, Y0             \
	VPMAXUD     Y0, Y4, Y4             \
	VMOVDQU     Y0, offset(DI)         \
	ADDQ        CX, SI

// func unpackAVX2(dst *int32, src *byte, runs, groups, width int, plan *unpackPlan) (greatest uint32)
TEXT ·unpackAVX2(SB), NOSPLIT, $0-52
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         runs+16(FP), R8
	MOVQ         width+32(FP), CX
	MOVQ         plan+40(FP), AX
	VMOVDQU      (AX), Y1
	VMOVDQU      32(AX), Y2
	MOVL         $1, AX
	SHLL         CX, AX
	DECL         AX
	VMOVD        AX, X3
	VPBROADCASTD X3, Y3
	VPXOR        Y4, Y4, Y4
	MOVQ         CX, DX
	SHRQ         $1, DX

run:
	MOVQ groups+24(FP), BX
	SUBQ $4, BX
	JLT  rest

four:
	UNPACK(0)
	UNPACK(32)
	UNPACK(64)
	UNPACK(96)
	ADDQ $128, DI
	SUBQ $4, BX
	JGE  four

rest:
	ADDQ $4, BX
	JEQ  next

one:
	UNPACK(0)
	ADDQ $32, DI
	DECQ BX
	JNE  one

next:
	INCQ SI
	DECQ R8
	JNE  run

	GREATEST
	MOVL AX, greatest+48(FP)
	RET
