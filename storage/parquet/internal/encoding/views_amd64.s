//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define LONG 13 // the shortest string that is not inline

// func readViews(views []vector.View, data []byte, at, buffer int) (count, next int)
TEXT ·readViews(SB), NOSPLIT, $0-80
	MOVQ views_base+0(FP), DI
	MOVQ data_base+24(FP), SI
	MOVQ data_len+32(FP), R8
	MOVQ at+48(FP), R9
	MOVQ buffer+56(FP), R10
	MOVQ views_len+8(FP), R12
	LEAQ ·viewMasks(SB), R11
	LEAQ -16(SI)(R8*1), R8
	ADDQ SI, R9
	XORL BX, BX
	CMPQ data_len+32(FP), $16
	JLT  done
	JMP  test

view:
	MOVL       (R9), AX
	PREFETCHT0 2048(R9)
	PREFETCHT0 2112(R9)
	MOVQ       (R9), R13
	MOVQ       8(R9), R14
	ADDQ       $4, R9
	MOVQ       R9, DX
	ADDQ       AX, R9
	MOVL       $LONG, CX
	CMPL       AX, CX
	CMOVLCS    AX, CX
	SHLL       $5, CX
	SUBQ       SI, DX
	SHLQ       $32, DX
	ORQ        R10, DX
	ANDQ       viewMask_head(R11)(CX*1), R13
	ANDQ       viewMask_tail(R11)(CX*1), R14
	ANDQ       viewMask_place(R11)(CX*1), DX
	ORQ        DX, R14
	MOVQ       R13, (DI)
	MOVQ       R14, 8(DI)
	ADDQ       $16, DI
	INCQ       BX

test:
	CMPQ BX, R12
	JGE  done
	CMPQ R9, R8
	JLS  view

done:
	SUBQ SI, R9
	MOVQ BX, count+64(FP)
	MOVQ R9, next+72(FP)
	RET
