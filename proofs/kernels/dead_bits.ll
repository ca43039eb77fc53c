; passes: dse,bdce,simplify
; Rules of bdce and simplify that the compiled kernels here do not use.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.fshl.i32(i32, i32, i32)

define i8 @carried_byte(ptr %words, i32 %next, i32 %divisor) {
  %word = load i32, ptr %words
  %scaled = udiv i32 %word, %divisor
  %joined = call i32 @llvm.fshl.i32(i32 %scaled, i32 %next, i32 8)
  %low = trunc i32 %joined to i8
  ret i8 %low
}

define i32 @bucket(ptr %keys, i32 %count) {
entry:
  %key = load i64, ptr %keys, align 8
  %seed = trunc i64 %key to i32
  %wide = zext i32 %seed to i64
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i64 [ 5381, %entry ], [ %mixed, %loop ]
  %scaled = mul i64 %hash, 33
  %mixed = xor i64 %scaled, %wide
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %exit
exit:
  %low = trunc i64 %mixed to i32
  ret i32 %low
}

define i64 @row(i32 %index, i32 %width) {
  %x = zext i32 %index to i64
  %y = zext i32 %width to i64
  %quotient = udiv i64 %x, %y
  ret i64 %quotient
}

define i32 @first(i32 %a, i32 %b) {
  %one = insertvalue { i32, i32 } poison, i32 %a, 0
  %both = insertvalue { i32, i32 } %one, i32 %b, 1
  %r = extractvalue { i32, i32 } %both, 0
  ret i32 %r
}

define i32 @square_of_sum(i32 %a, i32 %b) {
  %once = add i32 %a, %b
  %again = add i32 %a, %b
  %r = mul i32 %once, %again
  ret i32 %r
}

define i8 @second_word(i32 %x, i32 %y) {
  %joined = call i32 @llvm.fshl.i32(i32 %x, i32 %y, i32 8)
  %low = trunc i32 %joined to i8
  ret i8 %low
}
