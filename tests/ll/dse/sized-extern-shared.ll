; run: opt --passes=dse,gvn
; Sized `extern` variables are objects of their own. Unsized ones of two alignments may or may not start together.
; rewrites: none

@lo = external addrspace(3) global [32 x i32], align 4
@hi = external addrspace(3) global [32 x i32], align 4
@raw = external addrspace(3) global [0 x i32], align 4
@tile = external addrspace(3) global [0 x i32], align 128

define void @sized() {
  store i32 1, ptr addrspace(3) @lo
  store i32 2, ptr addrspace(3) @hi
  ret void
}

define i32 @two_alignments() {
  store i32 1, ptr addrspace(3) @raw
  store i32 2, ptr addrspace(3) @tile
  %x = load i32, ptr addrspace(3) @raw
  ret i32 %x
}
