; Four waves meet at a named barrier once a trip. For gfx1250: inspected, not timed.
target triple = "amdgcn-amd-amdhsa"

@barrier = internal addrspace(3) global target("amdgcn.named.barrier", 0) poison

define amdgpu_kernel void @named_barrier(ptr addrspace(1) %cycles, i32 %trips) {
entry:
  call void @llvm.amdgcn.s.barrier.init(ptr addrspace(3) @barrier, i32 4)
  call void @llvm.amdgcn.s.barrier()
  call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) @barrier)
  %start = call i64 @llvm.readcyclecounter()
  br label %loop

loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.amdgcn.s.barrier.signal.var(ptr addrspace(3) @barrier, i32 4)
  call void @llvm.amdgcn.s.barrier.wait(i16 1) ; the named barrier that the wave has joined
  %next = add i32 %trip, 1
  %again = icmp ult i32 %next, %trips
  br i1 %again, label %loop, label %done

done:
  %stop = call i64 @llvm.readcyclecounter()
  %elapsed = sub i64 %stop, %start
  store i64 %elapsed, ptr addrspace(1) %cycles
  ret void
}
