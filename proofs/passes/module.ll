; passes: globalopt,function-attrs,deadargelim,globaldce
; rewrites: constant aligned read-only unused-parameter unused

; check: @table = internal addrspace(1) constant
; check: @counter = internal addrspace(1) global
; check: @tile = internal addrspace(3) global [4 x i32] undef, align 16
; check-not: @forgotten
@table = internal addrspace(1) global i32 7
@counter = internal addrspace(1) global i32 0
@tile = internal addrspace(3) global [4 x i32] undef, align 4
@forgotten = internal addrspace(1) constant i32 0

; check: @helper(i32 %x)
define internal i32 @helper(i32 %ignored, i32 %x) {
  %t = load i32, ptr addrspace(1) @table
  store i32 %x, ptr addrspace(1) @counter
  store i32 %x, ptr addrspace(3) @tile
  ret i32 %t
}

; A kernel keeps its parameters.
; check: @kernel(ptr noalias readonly %in, ptr noalias %out, i32 %spare)
; check: call i32 @helper(i32 %x)
define ptx_kernel void @kernel(ptr noalias %in, ptr noalias %out, i32 %spare) {
  %x = load i32, ptr %in
  %r = call i32 @helper(i32 1, i32 %x)
  store i32 %r, ptr %out
  ret void
}
