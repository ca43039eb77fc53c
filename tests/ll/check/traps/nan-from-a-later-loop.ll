; run: check
; verdict: refuted | unknown | bounded
; The sum is hoisted over a loop whose later iterations make its operand poison.
target triple = "nvptx64-nvidia-cuda"

define i1 @src(float noundef %v, i32 noundef %n) {
entry:
  br label %h
h:
  br label %l
l:
  %i = phi i32 [0, %h], [%j, %l]
  %j = add i32 %i, 1
  %e = icmp ult i32 %j, %n
  br i1 %e, label %l, label %x
x:
  %z = icmp eq i32 %i, 0
  %p = select i1 %z, float %v, float poison
  %y = fadd float %p, 1.0
  %c = fcmp olt float %y, 0.0
  %r = select i1 %z, i1 %c, i1 false
  ret i1 %r
}

define i1 @tgt(float noundef %v, i32 noundef %n) {
entry:
  %y = fadd float %v, 1.0
  %c = fcmp olt float %y, 0.0
  br i1 %c, label %t, label %h
t:
  br label %h
h:
  %r2 = phi i1 [true, %t], [false, %entry]
  br label %l
l:
  %i = phi i32 [0, %h], [%j, %l]
  %j = add i32 %i, 1
  %e = icmp ult i32 %j, %n
  br i1 %e, label %l, label %x
x:
  ret i1 %r2
}
