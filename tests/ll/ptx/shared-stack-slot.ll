; run: opt --passes=inline,globaldce --emit=ptx
; The arrays of two calls are never alive together, so one array holds both. The kernel's own is alive throughout.
; check: $local0[32]
; check: $local1[32]
; check-not: $local2

target triple = "nvptx64-nvidia-cuda"

define internal i32 @scratch(i32 %i, i32 %j) alwaysinline {
  %array = alloca [8 x i32]
  %to = getelementptr i32, ptr %array, i32 %i
  store volatile i32 %j, ptr %to
  %x = load volatile i32, ptr %to
  ret i32 %x
}

define ptx_kernel void @k(ptr %out, i32 %i) {
  %own = alloca [8 x i32]
  %at = getelementptr i32, ptr %own, i32 %i
  store volatile i32 1, ptr %at
  %a = call i32 @scratch(i32 %i, i32 2)
  %b = call i32 @scratch(i32 %i, i32 %a)
  store volatile i32 %b, ptr %at
  ret void
}
