; run: scripted
; Each lane of an unknown result is an unknown of its own, and so is each call that may choose.
declare { i32, i32 } @pair()
declare float @pure(float) nounwind willreturn nosync memory(none)

define i32 @reply() {
  %both = call { i32, i32 } @pair()
  %first = extractvalue { i32, i32 } %both, 0
  %second = extractvalue { i32, i32 } %both, 1 ; refuted: use %first
  ret i32 %second
}

define i1 @frozen_lanes() {
  %both = freeze <2 x i32> poison
  %first = extractelement <2 x i32> %both, i32 0
  %second = extractelement <2 x i32> %both, i32 1
  %same = icmp eq i32 %first, %second
  ret i1 true ; dropped: ret i1 %same
}

define void @intrinsic_lanes(ptr %p, <3 x float> %x) {
  %sines = call <3 x float> @llvm.sin.v3f32(<3 x float> %x)
  %a = extractelement <3 x float> %sines, i32 0
  %b = extractelement <3 x float> %sines, i32 1
  %c = extractelement <3 x float> %sines, i32 2
  store volatile float %b, ptr %p ; dropped: store volatile float %a, ptr %p
  store volatile float %c, ptr %p ; dropped: store volatile float %b, ptr %p
  ret void
}

define void @approximate_call(ptr %p, float %x) {
  %once = call afn float @pure(float %x)
  %again = call afn float @pure(float %x)
  store volatile float %once, ptr %p
  store volatile float %once, ptr %p ; dropped: store volatile float %again, ptr %p
  ret void
}
