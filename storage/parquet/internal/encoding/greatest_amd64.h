// GREATEST leaves the greatest lane of Y4 in AX.
#define GREATEST \
	VEXTRACTI128 $1, Y4, X0    \
	VPMAXUD      X0, X4, X4    \
	VPSHUFD      $0x4e, X4, X0 \
	VPMAXUD      X0, X4, X4    \
	VPSHUFD      $0xb1, X4, X0 \
	VPMAXUD      X0, X4, X4    \
	VMOVD        X4, AX        \
	VZEROUPPER
