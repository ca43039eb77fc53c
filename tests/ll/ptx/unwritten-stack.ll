; run: opt --passes= --emit=ptx
; If ptxas made registers of an array that a load may find unwritten, it would drop the mask or the extension.

target triple = "nvptx64-nvidia-cuda"

declare void @fill(ptr)

; Too large to fill, so it stays in memory.
; check: .entry large
; check: prefetch.local.L1 [$local0];
define ptx_kernel void @large(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
  %s = alloca [2048 x i16]
  %c = icmp eq i32 %a, 0
  br i1 %c, label %set, label %join
set:
  %v = load volatile i16, ptr addrspace(1) %q
  store i16 %v, ptr %s
  br label %join
join:
  %i = load i16, ptr %s
  %x = zext i16 %i to i32
  store volatile i32 %x, ptr addrspace(1) %p
  ret void
}

; ptxas unrolls the loop, and then the zeros are those of registers.
; check: .entry unrolled
; check: st.local.wb.v4.b32 [$local0+0], {0, 0, 0, 0};
; check-not: prefetch
; check: ret;
define ptx_kernel void @unrolled(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
  %s = alloca [4 x i32]
  %c = icmp eq i32 %a, 0
  br i1 %c, label %set, label %join
set:
  %w = load volatile i8, ptr addrspace(1) %q
  %v = zext i8 %w to i32
  store i32 %v, ptr %s
  br label %join
join:
  br label %loop
loop:
  %n = phi i32 [0, %join], [%next, %loop]
  %g = getelementptr i32, ptr %s, i32 %n
  %i = load i32, ptr %g
  %x = and i32 %i, 255
  store volatile i32 %x, ptr addrspace(1) %p
  %next = add i32 %n, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}

; ptxas makes selects of the index.
; check: .entry indexed
; check: st.local.wb.v2.b32
define ptx_kernel void @indexed(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
  %s = alloca [2 x i32]
  store i32 %a, ptr %s
  %g = getelementptr i32, ptr %s, i32 %b
  %i = load i32, ptr %g
  %x = and i32 %i, 255
  store i32 %x, ptr addrspace(1) %p
  ret void
}

; check: .entry long_indexed
; check: prefetch.local.L1 [$local0];
define ptx_kernel void @long_indexed(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
  %s = alloca [100 x i32]
  store i32 %a, ptr %s
  %g = getelementptr i32, ptr %s, i32 %b
  %i = load i32, ptr %g
  %x = and i32 %i, 255
  store i32 %x, ptr addrspace(1) %p
  ret void
}

; Each path writes all of it.
; check: .entry written
; check-not: prefetch
; check-not: .wb
; check: ret;
define ptx_kernel void @written(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
  %s = alloca [2 x i32]
  %c = icmp eq i32 %a, 0
  br i1 %c, label %set, label %other
set:
  store <2 x i32> <i32 1, i32 2>, ptr %s, align 4
  br label %join
other:
  store <2 x i32> <i32 3, i32 4>, ptr %s, align 4
  br label %join
join:
  %g = getelementptr i32, ptr %s, i32 %b
  %i = load i32, ptr %g
  %x = and i32 %i, 255
  store i32 %x, ptr addrspace(1) %p
  ret void
}

; check: .entry passed
; check-not: prefetch
; check-not: .wb
; check: ret;
define ptx_kernel void @passed(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
  %s = alloca [2 x i32]
  call void @fill(ptr %s)
  %g = getelementptr i32, ptr %s, i32 %b
  %i = load i32, ptr %g
  %x = and i32 %i, 255
  store i32 %x, ptr addrspace(1) %p
  ret void
}

; check: .entry only_copied
; check-not: prefetch
; check-not: .wb
; check: ret;
define ptx_kernel void @only_copied(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
  %s = alloca [2 x i32]
  store i32 %a, ptr %s
  %g = getelementptr i32, ptr %s, i32 %b
  %i = load i32, ptr %g
  store i32 %i, ptr addrspace(1) %p
  ret void
}

; The loop writes all of it.
; check: .entry counted
; check-not: prefetch
; check-not: .wb
; check: ret;
define ptx_kernel void @counted(ptr addrspace(1) %p, i32 %b) {
entry:
  %s = alloca [6 x i32]
  br label %loop
loop:
  %n = phi i32 [0, %entry], [%next, %loop]
  %at = getelementptr i32, ptr %s, i32 %n
  store i32 %n, ptr %at
  %next = add i32 %n, 1
  %more = icmp slt i32 %next, 6
  br i1 %more, label %loop, label %done
done:
  %g = getelementptr i32, ptr %s, i32 %b
  %i = load i32, ptr %g
  %x = and i32 %i, 255
  store i32 %x, ptr addrspace(1) %p
  ret void
}

; This one does not.
; check: .entry one_short
; check: st.local.wb
define ptx_kernel void @one_short(ptr addrspace(1) %p, i32 %b) {
entry:
  %s = alloca [6 x i32]
  br label %loop
loop:
  %n = phi i32 [0, %entry], [%next, %loop]
  %at = getelementptr i32, ptr %s, i32 %n
  store i32 %n, ptr %at
  %next = add i32 %n, 1
  %more = icmp slt i32 %next, 5
  br i1 %more, label %loop, label %done
done:
  %g = getelementptr i32, ptr %s, i32 %b
  %i = load i32, ptr %g
  %x = and i32 %i, 255
  store i32 %x, ptr addrspace(1) %p
  ret void
}
