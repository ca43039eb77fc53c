; run: scripted
; The edges of what is poison. A result that is poison may become anything.

define void @infinities_and_nans(ptr %p) {
  %largest = select nnan ninf i1 true, half 0xH7BFF, half 0.0 ; dropped: use 2.0
  %infinite = select nnan i1 true, half 0xH7C00, half 0.0 ; dropped: use 2.0
  %nan = select ninf i1 true, half 0xH7C01, half 0.0 ; dropped: use 2.0
  %no_infinity = select ninf i1 true, half 0xHFC00, half 0.0 ; proved: use 2.0
  %no_nan = select nnan i1 true, half 0xH7C01, half 0.0 ; proved: use 2.0
  store volatile half %largest, ptr %p
  store volatile half %infinite, ptr %p
  store volatile half %nan, ptr %p
  store volatile half %no_infinity, ptr %p
  store volatile half %no_nan, ptr %p
  ret void
}

define void @conversions(ptr %p) {
  %a = fptoui half 255.875 to i8 ; dropped: use 7
  %b = fptoui half 256.0 to i8 ; proved: use 7
  %c = fptosi half 127.9375 to i8 ; dropped: use 7
  %d = fptosi half 128.0 to i8 ; proved: use 7
  %e = fptosi half -128.875 to i8 ; dropped: use 7
  %f = fptosi half -129.0 to i8 ; proved: use 7
  %g = fptosi half 0xH7BFF to i32 ; dropped: use 7
  %h = fptosi half 0xH7C00 to i32 ; proved: use 7
  store volatile i8 %a, ptr %p
  store volatile i8 %b, ptr %p
  store volatile i8 %c, ptr %p
  store volatile i8 %d, ptr %p
  store volatile i8 %e, ptr %p
  store volatile i8 %f, ptr %p
  store volatile i32 %g, ptr %p
  store volatile i32 %h, ptr %p
  ret void
}

define void @roundings(ptr %p) {
  %a = call half @llvm.floor.f16(half -2.5) ; proved: use -3.0
  %b = call half @llvm.ceil.f16(half 2.25) ; proved: use 3.0
  %c = call half @llvm.trunc.f16(half -2.75) ; proved: use -2.0
  %d = call half @llvm.rint.f16(half 2.5) ; proved: use 2.0
  %e = call half @llvm.round.f16(half 2.5) ; proved: use 3.0
  store volatile half %a, ptr %p
  store volatile half %b, ptr %p
  store volatile half %c, ptr %p
  store volatile half %d, ptr %p
  store volatile half %e, ptr %p
  ret void
}

; That would be IEEE's remainder.
define half @remainder() {
  %r = frem half 5.0, 3.0 ; dropped: use -1.0
  ret half %r
}

; Arithmetic may give any NaN, and fneg only flips its sign.
define half @negation(half %x) {
  %r = fneg half %x ; dropped: %r = fsub half -0.0, %x
  ret half %r
}

define void @other_latitude(ptr %p, float %x, float %y) {
  %approximate = fdiv afn float %x, %y
  %reciprocal = fdiv arcp float %x, %y ; dropped: use %approximate
  %rough = fdiv float %y, %x, !fpmath !{float 2.5}
  %close = fdiv float %y, %x, !fpmath !{float 1.0} ; dropped: use %rough
  store volatile float %reciprocal, ptr %p
  store volatile float %close, ptr %p
  ret void
}
