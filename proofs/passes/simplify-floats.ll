; passes: simplify-floats
; rewrites: identity narrowed reciprocal shared-reciprocal shared-reciprocal inverse-root reassociated

declare float @llvm.sqrt.f32(float)

define float @identity(float %x) {
  %r = fadd contract float %x, -0.0
  ret float %r
}

define float @identity.not(float %x) {
  %r = fadd contract float %x, 0.0
  ret float %r
}

define float @narrowed(float %x) {
  %wide = fpext float %x to double
  %product = fmul double %wide, 1.5
  %r = fptrunc double %product to float
  ret float %r
}

define float @narrowed.not(float %x) {
  %wide = fpext float %x to double
  %product = fmul double %wide, 0.1
  %r = fptrunc double %product to float
  ret float %r
}

; check: fmul double %x, 2.500000e-01
define double @reciprocal(double %x) {
  %r = fdiv double %x, 4.0
  ret double %r
}

define double @reciprocal.not(double %x) {
  %r = fdiv double %x, 3.0
  ret double %r
}

define double @shared-reciprocal(ptr %p, ptr %q, double %n) {
  %x = load double, ptr %p
  %y = load double, ptr %q
  %a = fdiv arcp double %x, %n
  %b = fdiv arcp double %y, %n
  %r = fsub double %a, %b
  ret double %r
}

; One division gains nothing.
define double @shared-reciprocal.not(ptr %p, double %n) {
  %x = load double, ptr %p
  %r = fdiv arcp double %x, %n
  ret double %r
}

; check: @llvm.nvvm.rsqrt.approx.f(float %y)
define float @inverse-root(float %x, float %y) {
  %root = call fast float @llvm.sqrt.f32(float %y)
  %r = fdiv fast float %x, %root
  ret float %r
}

; check: fmul reassoc nsz float %x, 6.000000e+00
define float @reassociated(float %x) {
  %twice = fmul reassoc nsz float %x, 2.0
  %r = fmul reassoc nsz float %twice, 3.0
  ret float %r
}
