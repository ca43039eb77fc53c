; run: opt --passes= --emit=ptx
; Local names are made legal as llc does it, and a variable comes after those that it points to.
; check: .global .align 1 .b8 _$_str[3] = {104, 105};
; check: .visible .global .align 8 .u64 table[3] = {generic(_$_str)+1, 0, f};
; check: .weak .const .align 4 .u32 limit = 7;
; check: .shared .align 16 .b8 tile[64];
; check: .extern .shared .align 4 .b8 dynamic[];
; check: .visible .global .align 1 .u8 packed[9] = {1, 0xFF(f), 0xFF00(f),
; check: .visible .global .align 1 .b8 nibbles[1] = {33};
; check-not: llvm
@table = addrspace(1) global [3 x ptr] [ptr getelementptr (i8, ptr @.str, i64 1), ptr null, ptr @f]
@.str = private constant [3 x i8] c"hi\00"
@limit = weak_odr addrspace(4) global i32 7
@tile = internal addrspace(3) global [16 x float] undef, align 16
@dynamic = external addrspace(3) global [0 x i32]
@packed = addrspace(1) global <{ i8, ptr }> <{ i8 1, ptr @f }>, align 1
@nibbles = addrspace(1) global <2 x i4> <i4 1, i4 2>
@llvm.used = appending global [1 x ptr] [ptr @f], section "llvm.metadata"

define void @f() {
  ret void
}
