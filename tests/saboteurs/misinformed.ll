; Each piece is a module. Its first line names the part that is sabotaged and the pass, and each `told` line is one lie.
; A lie `with no replay` is wrong only for some linker or some callee that a replay does not play.

; inliner: inline
; told: sub i32 %x, %y => sub i32 %y, %x
; told: @callee(i32 %a, i32 %b) => @callee(i32 %b, i32 %a)
; told: sub i32 => sub nsw i32
; told: ret i32 %d => ret i32 %x
; told: label %far, label %near => label %near, label %far
; told: ret i32 7 => unreachable
define internal i32 @callee(i32 %x, i32 %y) {
  %d = sub i32 %x, %y
  %c = icmp ult i32 %x, 100
  br i1 %c, label %far, label %near
far:
  ret i32 %d
near:
  ret i32 7
}
define i32 @victim(i32 %a, i32 %b) {
  %r = call i32 @callee(i32 %a, i32 %b)
  ret i32 %r
}

; inliner: inline
; told: call void @llvm.nvvm.barrier0() =>
; told: store volatile => store
; told: seq_cst => monotonic
; told: %p, align 1 => %p, align 4
; told: %next, align 4 => %next, align 4, !noundef !{}
declare void @llvm.nvvm.barrier0()
define internal i32 @callee(ptr addrspace(3) %p, ptr addrspace(1) %q, ptr addrspace(1) %flag) {
  store i32 1, ptr addrspace(3) %p, align 1
  call void @llvm.nvvm.barrier0()
  %next = getelementptr i32, ptr addrspace(3) %p, i64 1
  %v = load i32, ptr addrspace(3) %next, align 4
  store volatile i32 2, ptr addrspace(1) %q
  store atomic i32 1, ptr addrspace(1) %flag seq_cst, align 4
  ret i32 %v
}
define i32 @victim(ptr addrspace(3) %a, ptr addrspace(1) %b, ptr addrspace(1) %c) {
  %r = call i32 @callee(ptr addrspace(3) %a, ptr addrspace(1) %b, ptr addrspace(1) %c)
  ret i32 %r
}

; inliner: inline
; told: alloca [2 x i32] => alloca [1 x i32]
define internal i32 @callee(i32 %x) {
  %slots = alloca [2 x i32]
  %second = getelementptr i32, ptr %slots, i64 1
  store i32 %x, ptr %second
  %v = load i32, ptr %second
  ret i32 %v
}
define i32 @victim(i32 %a) {
  %r = call i32 @callee(i32 %a)
  ret i32 %r
}

; inliner: inline
; told, with no replay: define weak => define
define weak i32 @callee() {
  ret i32 1
}
define i32 @victim() {
  %r = call i32 @callee()
  ret i32 %r
}

; inliner: inline
; told, with no replay: "denormal-fp-math"="preserve-sign" =>
define internal float @callee(float %x) {
  %y = fmul float %x, 0.5
  ret float %y
}
define float @victim(float %a) "denormal-fp-math"="preserve-sign" {
  %r = call float @callee(float %a)
  ret float %r
}

; unroller: loop-unroll
; told: %next, 4 => %next, 3
; told: %next, 4 => %next, 5
; told: icmp ult => icmp ule
; told: [ 0, %entry ] => [ 1, %entry ]
; told: add i32 %i, 1 => add i32 %i, 2
; told: ret i32 %new => ret i32 %sum
; told: [ %new, %loop ] => [ %v, %loop ]
define i32 @victim(ptr addrspace(1) %p, i32 %start) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %start, %entry ], [ %new, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %v = load i32, ptr addrspace(1) %at
  %new = add i32 %sum, %v
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %new
}

; unroller: loop-unroll
; told: icmp ult i32 %next, %n => icmp ult i32 %next, 2
; told: br i1 %stop, => br i1 false,
; told: [ %i, %loop ] => [ %n, %loop ]
define i32 @victim(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %v = load i32, ptr addrspace(1) %at
  %stop = icmp eq i32 %v, 0
  br i1 %stop, label %exit, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  %r = phi i32 [ %i, %loop ], [ -1, %latch ]
  ret i32 %r
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 2}

; effects: dse
; told: %v = load i32, ptr %p => %v = add i32 0, 0
define internal i32 @callee(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @victim(ptr %p) {
  store i32 1, ptr %p
  %r = call i32 @callee(ptr %p)
  store i32 2, ptr %p
  ret i32 %r
}

; effects: dse
; told: declare void @other() => declare void @other() memory(none) nosync nounwind willreturn
declare void @other()
define void @victim(ptr %p) {
  store i32 1, ptr %p
  call void @other()
  store i32 2, ptr %p
  ret void
}

; effects: gvn
; told: call void @llvm.nvvm.barrier0() =>
declare void @llvm.nvvm.barrier0()
define internal void @callee(ptr addrspace(1) %out) {
  call void @llvm.nvvm.barrier0()
  store i32 0, ptr addrspace(1) %out
  ret void
}
define i32 @victim(ptr addrspace(3) noalias %p, ptr addrspace(1) %out) {
  %a = load i32, ptr addrspace(3) %p
  call void @callee(ptr addrspace(1) %out)
  call void @callee(ptr addrspace(1) %out)
  %b = load i32, ptr addrspace(3) %p
  %r = sub i32 %a, %b
  ret i32 %r
}

; effects: gvn
; told: memory(argmem: readwrite) => memory(argmem: read)
declare i32 @other(ptr) memory(argmem: readwrite) nosync nounwind willreturn
define i32 @victim(ptr %p) {
  store i32 1, ptr %p
  %answer = call i32 @other(ptr %p)
  %v = load i32, ptr %p
  %r = xor i32 %v, %answer
  ret i32 %r
}

; effects: dce
; told: br i1 %again, label %spin, label %done => br label %done
define internal void @callee(i1 %again) {
  br label %spin
spin:
  br i1 %again, label %spin, label %done
done:
  ret void
}
define void @victim(i1 %c) {
  call void @callee(i1 %c)
  ret void
}

; effects: dce
; told, with no replay: linkonce_odr => internal
define linkonce_odr void @callee() {
  ret void
}
define void @victim() {
  call void @callee()
  ret void
}

; effects: jump-threading
; told: ) convergent => )
declare i32 @ballot() convergent
define i32 @victim(i1 %d, i32 %x) {
entry:
  %low = icmp ult i32 %x, 2
  br i1 %low, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %way = phi i1 [ true, %left ], [ %d, %right ]
  %votes = call i32 @ballot()
  br i1 %way, label %yes, label %no
yes:
  ret i32 %votes
no:
  ret i32 0
}

; effects: dse
; told: load i32, ptr addrspace(3) @slot => add i32 0, 0
@slot = internal addrspace(3) global i32 undef
define i32 @reader() {
  %v = load i32, ptr addrspace(3) @slot
  ret i32 %v
}
define void @victim(i32 %x) {
  store i32 %x, ptr addrspace(3) @slot
  ret void
}

; escapes: dse
; told: declare void @keep(ptr) => declare void @keep(ptr captures(none))
declare void @keep(ptr)
declare void @other()
define void @victim() {
  %slot = alloca i32
  call void @keep(ptr %slot)
  store i32 1, ptr %slot
  call void @other()
  ret void
}

; escapes: gvn
; told: declare void @keep(ptr) => declare void @keep(ptr captures(none))
declare void @keep(ptr)
declare void @other()
define i32 @victim() {
  %slot = alloca i32
  call void @keep(ptr %slot)
  store i32 1, ptr %slot
  call void @other()
  %v = load i32, ptr %slot
  ret i32 %v
}

; escapes: gvn
; told: declare ptr @same(ptr) => declare ptr @same(ptr captures(none))
declare ptr @same(ptr)
define i32 @victim() {
  %slot = alloca i32
  %alias = call ptr @same(ptr %slot)
  store i32 1, ptr %slot
  store i32 2, ptr %alias
  %v = load i32, ptr %slot
  ret i32 %v
}

; certificates: sroa
; told: %from = getelementptr i8, ptr %pair, i64 4 => %from = getelementptr i8, ptr %pair, i64 0
; told: %to = getelementptr i8, ptr %pair, i64 4 => %to = getelementptr i8, ptr %pair, i64 8
; told: store i32 %y, ptr %to => store i32 %x, ptr %to
define i32 @victim(i32 %x, i32 %y) {
  %pair = alloca [3 x i32]
  %to = getelementptr i8, ptr %pair, i64 4
  %from = getelementptr i8, ptr %pair, i64 4
  store i32 %x, ptr %pair
  store i32 %y, ptr %to
  %v = load i32, ptr %from
  ret i32 %v
}

; certificates: gvn
; told: load i32, ptr %q => load i32, ptr %p
define i32 @victim(ptr %p, ptr %q, i32 %x) {
  store i32 %x, ptr %p
  %v = load i32, ptr %q
  ret i32 %v
}

; certificates: gvn
; told: add i32 %y, %z => add i32 %y, %x
define i32 @victim(i32 %x, i32 %y, i32 %z) {
  %a = add i32 %x, %y
  %b = add i32 %y, %z
  %r = mul i32 %a, %b
  ret i32 %r
}

; certificates: simplifycfg
; told: br i1 %c, => br i1 true,
; told: [ %x, %left ], [ %y, %right ] => [ %y, %left ], [ %x, %right ]
define i32 @victim(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ %x, %left ], [ %y, %right ]
  ret i32 %r
}

; certificates: loop-rotate
; told: [ 0, %entry ] => [ 1, %entry ]
; told: icmp slt => icmp ult
define void @victim(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  store volatile i32 %i, ptr addrspace(1) %p
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}

; certificates: loop-reduce
; told: mul i32 %i, %k => mul i32 %i, %n
define void @victim(ptr addrspace(1) %p, i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %product = mul i32 %i, %k
  store volatile i32 %product, ptr addrspace(1) %p
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
