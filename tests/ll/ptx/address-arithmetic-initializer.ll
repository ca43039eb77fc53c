; run: opt --passes= --emit=ptx
; An integer sum with an address is an offset.
; check: tagged = table+3;
; check: before = table+-8;
@table = addrspace(1) global [4 x i64] zeroinitializer
@tagged = addrspace(1) global i64 add (i64 ptrtoint (ptr addrspace(1) @table to i64), i64 3)
@before = addrspace(1) global i64 sub (i64 ptrtoint (ptr addrspace(1) @table to i64), i64 8)
