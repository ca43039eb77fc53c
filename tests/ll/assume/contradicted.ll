; run: opt --passes=dse,bdce,simplify --assume block=64
; error: `block=64,1,1` cannot hold: @f requires block=128,1,1

define ptx_kernel void @f() "nvvm.reqntid"="128" {
  ret void
}
