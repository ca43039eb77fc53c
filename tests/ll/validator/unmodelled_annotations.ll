; run: scripted
; An annotation with no model may promise anything of its operands, or loosen the result.
declare i32 @pure(i32) nounwind willreturn nosync memory(none)
declare i32 @total(i32) nounwind willreturn nosync memory(none) speculatable

define i32 @metadata_may_loosen(ptr %p) {
  %loose = load i32, ptr %p, !unknown !{}
  %exact = load i32, ptr %p ; dropped: use %loose
  ret i32 %exact
}

define i32 @a_promise_does_not(ptr %p) {
  %promised = load i32, ptr %p, !invariant.load !{}
  %plain = load i32, ptr %p ; proved: use %promised
  ret i32 %plain
}

define i32 @attribute_may_loosen(i32 %x, i32 %y) {
  %loose = call "unknown" i32 @llvm.smax.i32(i32 %x, i32 %y)
  %exact = call i32 @llvm.smax.i32(i32 %x, i32 %y) ; dropped: use %loose
  ret i32 %exact
}

define void @promise_is_about_its_operands(ptr %p, ptr %q) {
  %plain = load i32, ptr %q
  %promised = load i32, ptr %p, !invariant.load !{} ; dropped: %promised = load i32, ptr %q
  ret void
}

define i32 @arithmetic_gains(i32 %x, i32 %y) {
  %a = call i32 @llvm.smax.i32(i32 %x, i32 %y) ; dropped: %a = call i32 @llvm.smax.i32(i32 %x, i32 %y) noreturn
  %b = call i32 @llvm.smin.i32(i32 %x, i32 %y) ; proved: %b = call i32 @llvm.smin.i32(i32 %x, i32 %y) nounwind
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @call_gains(i32 %x, i32 %y) {
  %a = call i32 @pure(i32 %x) ; dropped: %a = call i32 @pure(i32 returned %x)
  %b = call i32 @pure(i32 noundef %y) ; proved: unflag
  %r = add i32 %a, %b
  ret i32 %r
}

define void @speculation(i32 %x) {
  %a = add i32 %x, 1 ; proved: %a = call i32 @total(i32 %x)
  %b = add i32 %x, 2 ; dropped: %b = call i32 @total(i32 returned %x)
  %c = add i32 %x, 3 ; dropped: %c = call i32 @pure(i32 %x)
  ret void
}

define i32 @call_must_be_last(i32 %x) {
  %r = call i32 @pure(i32 %x) ; dropped: %r = musttail call i32 @pure(i32 %x)
  ret i32 %r
}

define i32 @intrinsic_must_be_last(i32 %x) {
  %r = call i32 @llvm.ctpop.i32(i32 %x) ; dropped: %r = musttail call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %r
}
