; run: opt --passes=dse
; All extern shared arrays start at one address, and an alias is another name for its global.
; rewrites: none

@ints = external addrspace(3) global [0 x i32]
@floats = external addrspace(3) global [0 x float]

define float @dynamic_shared() {
  store i32 1, ptr addrspace(3) @ints
  %x = load float, ptr addrspace(3) @floats
  store i32 2, ptr addrspace(3) @ints
  ret float %x
}

@cell = addrspace(1) global i32 0
@nickname = alias i32, ptr addrspace(1) @cell

define i32 @alias() {
  store i32 1, ptr addrspace(1) @cell
  %x = load i32, ptr addrspace(1) @nickname
  store i32 2, ptr addrspace(1) @cell
  ret i32 %x
}
