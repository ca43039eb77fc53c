; run: check
; verdict: refuted | unknown | bounded
; The condition says nothing of what was loaded.
target triple = "nvptx64-nvidia-cuda"

define i8 @src(i1 noundef %k) {
  %a = alloca i8
  store i8 0, ptr %a
  %u = xor i8 undef, 1
  %p = add  i8 %u, 1
  br i1 %k, label %t, label %j
t:
  store i8 %p, ptr %a
  br label %j
j:
  %l = load i8, ptr %a
  %c = icmp ne i8 %u, -1
  %r = select i1 %c, i8 %l, i8 0
  %z = and i8 %r, 0
  ret i8 %z
}

define i8 @tgt(i1 noundef %k) {
  %a = alloca i8
  store i8 0, ptr %a
  %u = xor i8 undef, 1
  %p = add nuw i8 %u, 1
  br i1 %k, label %t, label %j
t:
  store i8 %p, ptr %a
  br label %j
j:
  %l = load i8, ptr %a
  %c = icmp ne i8 %u, -1
  %r = select i1 %c, i8 %l, i8 0
  %z = and i8 %r, 0
  ret i8 %z
}
