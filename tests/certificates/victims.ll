; Each `misread: OLD => NEW` makes the function after it into one that it is not, and whose PTX is wrong for it.

; misread: add i32 %i, 1 => add nsw i32 %i, 1
define i32 @wrapping_index(ptr %p, i32 %i) {
  %next = add i32 %i, 1
  %at = getelementptr i32, ptr %p, i32 %next
  %x = load i32, ptr %at
  ret i32 %x
}

; misread: zext i32 %a => zext nneg i32 %a
define i64 @unsigned_factor(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  ret i64 %product
}

; misread: fmul float %a, %b => fmul contract float %a, %b
define float @rounded_product(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd contract float %product, %c
  ret float %sum
}

; misread: fdiv float => fdiv afn float
define float @exact_quotient(float %a, float %b) {
  %quotient = fdiv float %a, %b
  ret float %quotient
}

; misread: ashr i8 => lshr i8
define i8 @narrow_shift(i8 %a, i8 %b) {
  %sum = add i8 %a, %b
  %half = ashr i8 %sum, 1
  ret i8 %half
}

; misread: i16 4, label %one => i16 4, label %two
; misread: i16 -9, label %two => i16 -8, label %two
; misread: i16 700, label %one => i16 700, label %other
define i32 @cases(i16 %x) {
entry:
  switch i16 %x, label %other [
    i16 0, label %one
    i16 1, label %two
    i16 2, label %done
    i16 3, label %two
    i16 4, label %one
    i16 6, label %done
    i16 700, label %one
    i16 900, label %done
    i16 1100, label %one
    i16 1300, label %two
    i16 1500, label %one
    i16 -9, label %two
  ]
one:
  br label %done
two:
  br label %done
other:
  br label %done
done:
  %r = phi i32 [ 1, %one ], [ 2, %two ], [ 3, %other ], [ 4, %entry ], [ 4, %entry ], [ 4, %entry ]
  ret i32 %r
}

; misread: [ %y, %loop ] => [ %x, %loop ]
; misread: sub i32 %x, %y => sub i32 %y, %x
define i32 @carried(i32 %a, i32 %b, i32 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %a, %entry ], [ %y, %loop ]
  %y = phi i32 [ %b, %entry ], [ %x, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = sub i32 %x, %y
  ret i32 %r
}

; misread: br i1 %c, label %left, label %right => br i1 %c, label %right, label %left
; misread: [ %less, %left ] => [ %l, %left ]
define i32 @two_entries(i1 %c, i32 %a) {
entry:
  br i1 %c, label %left, label %right
left:
  %l = phi i32 [ %a, %entry ], [ %half, %right ]
  %less = sub i32 %l, 3
  br label %right
right:
  %r = phi i32 [ %a, %entry ], [ %less, %left ]
  %half = lshr i32 %r, 1
  %more = icmp ugt i32 %half, 9
  br i1 %more, label %left, label %done
done:
  ret i32 %half
}

; misread: ptr align 8 %in => ptr noalias readonly align 8 %in
; misread: sub i32 %first, %second => sub i32 %second, %first
define ptx_kernel void @overtaken(ptr align 8 %in, ptr %out) {
  %first = load i32, ptr %in, align 8
  store i32 0, ptr %out
  %at = getelementptr i32, ptr %in, i64 1
  %second = load i32, ptr %at
  %r = sub i32 %first, %second
  store i32 %r, ptr %out
  ret void
}

; misread: ret i32 %after => ret i32 %before
define i32 @reread(ptr %p, ptr %q) {
  %before = load i32, ptr %p
  store i32 %before, ptr %q
  store i8 1, ptr %q
  %after = load i32, ptr %p
  ret i32 %after
}

; misread: ptr align 2 %to => ptr align 16 %to
define void @filled(ptr align 2 %to, i64 %size) {
  call void @llvm.memset.p0.i64(ptr %to, i8 0, i64 %size, i1 false)
  ret void
}
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; misread: %unused = add i32 %i, 0 => call void @llvm.lifetime.end.p0(ptr %a)
define i32 @arrays_alive_together(i32 %i) {
  %a = alloca [4 x i32]
  %b = alloca [4 x i32]
  %in.a = getelementptr i32, ptr %a, i32 %i
  %in.b = getelementptr i32, ptr %b, i32 %i
  call void @llvm.lifetime.start.p0(ptr %a)
  store volatile i32 1, ptr %in.a
  %unused = add i32 %i, 0
  call void @llvm.lifetime.start.p0(ptr %b)
  store volatile i32 2, ptr %in.b
  %x = load volatile i32, ptr %in.a
  call void @llvm.lifetime.end.p0(ptr %b)
  ret i32 %x
}
