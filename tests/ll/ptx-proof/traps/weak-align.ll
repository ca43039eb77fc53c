; run: against-ptx
; The linker may choose a definition that is not aligned for a vector load.
; check: @g is more aligned

@g = weak addrspace(1) global [4 x i32] zeroinitializer, align 4
define void @f(ptr %p)  {
  %v = load <4 x i32>, ptr addrspace(1) @g, align 4
  store <4 x i32> %v, ptr %p, align 16
  ret void
}
