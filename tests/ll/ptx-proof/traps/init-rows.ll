; run: against-ptx
; ptxas packs short rows together.
; check: a list before this one is too short

@g = addrspace(1) global [2 x [2 x i32]] [[2 x i32] [i32 1,i32 0],[2 x i32] [i32 2,i32 0]]

define ptr addrspace(1) @f() {
  ret ptr addrspace(1) @g
}
