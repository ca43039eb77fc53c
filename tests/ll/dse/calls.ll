; run: opt --passes=dse
; A call reads less than everything if its attributes or its body say so, or if the object is hidden from it.
; rewrites: overwritten overwritten overwritten
; check-not: store i32 1

declare void @fill(ptr) memory(argmem: readwrite) nosync nounwind willreturn
declare void @unknown() willreturn

define i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

define void @by_attributes(ptr addrspace(3) %p, ptr addrspace(1) %q) {
  store i32 1, ptr addrspace(3) %p
  %generic = addrspacecast ptr addrspace(1) %q to ptr
  call void @fill(ptr %generic)
  store i32 2, ptr addrspace(3) %p
  ret void
}

define void @by_body(ptr %p, i32 %x) {
  store i32 1, ptr %p
  %y = call i32 @twice(i32 %x)
  store i32 %y, ptr %p
  ret void
}

define void @restricted(ptr noalias %p) {
  store i32 1, ptr %p
  call void @unknown()
  store i32 2, ptr %p
  ret void
}
