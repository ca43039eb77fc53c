; run: opt --passes=
; Floats in the spellings of any version are printed in those of LLVM 22, NaN payloads included.
; check: [float 1.500000e+00, float 0x3FF7154760000000, float 0xFFF0000000000000, float 0x7FF8000000000000, float 0x7FF0000020000000, float 0x3FB99999A0000000]
; check: [double -0.000000e+00, double 1.000000e-300, double 0x3FD5555555555555, double 0xFFF8000000000005, double 1.200000e+01]
; check: { half 0xH3C00, half 0xHC000, half 0xH7C00, bfloat 0xR3FC0, bfloat 0xR4049 }
; check: { x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000003FFF000000000000, fp128 0xL00000000000000014000000000000000 }
@singles = global [6 x float] [float 1.5, float f0x3FB8AA3B, float -inf, float +qnan, float 0x7FF0000020000000, float 0.1]
@doubles = global [5 x double] [double -0.0, double 1.0e-300, double 0x3FD5555555555555, double -nan(0x5), double +0x1.8p3]
@halves = global { half, half, half, bfloat, bfloat } { half 1.0, half 0xC000000000000000, half +inf, bfloat 1.5, bfloat f0x4049 }
@wide = global { x86_fp80, fp128, fp128 } { x86_fp80 1.0, fp128 f0x3FFF0000000000000000000000000000, fp128 0xL00000000000000014000000000000000 }
