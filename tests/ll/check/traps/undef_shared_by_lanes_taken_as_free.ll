; run: check
; One undef picks a whole vector, so the source gives <1,1> or <0,0>. The target gives <1,0>.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"

define <2 x i1> @src() {
  %v = select i1 undef, <2 x i1> <i1 true, i1 true>, <2 x i1> zeroinitializer
  ret <2 x i1> %v
}

define <2 x i1> @tgt() {
  ret <2 x i1> <i1 true, i1 false>
}
