; A timed kernel in LLVM IR: one block barrier a trip. It spells out what kernels/timing.h does.
target triple = "nvptx64-nvidia-cuda"

; The types of kernels/launch.h.
%WarpTimes = type { i64, i64, i64, i64, i64, i32, i32 }
%Launch = type { ptr, ptr, ptr, i64, i64, i64, i32, i32, i32, i32, [4 x i64], [12 x i32] }

define ptx_kernel void @block_barrier(ptr byval(%Launch) align 8 %launch) {
entry:
  %trips.field = getelementptr %Launch, ptr %launch, i32 0, i32 6
  %trips = load i32, ptr %trips.field
  %start.ns = call i64 @llvm.nvvm.read.ptx.sreg.globaltimer()
  %start.cycles = call i64 @llvm.nvvm.read.ptx.sreg.clock64()
  br label %loop

loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add i32 %trip, 1
  %again = icmp ult i32 %next, %trips
  br i1 %again, label %loop, label %done, !llvm.loop !0

done:
  %stop.cycles = call i64 @llvm.nvvm.read.ptx.sreg.clock64()
  %stop.ns = call i64 @llvm.nvvm.read.ptx.sreg.globaltimer()

  ; Each warp has a record, block by block.
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %threads = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %rounded = add i32 %threads, 31
  %warps = lshr i32 %rounded, 5
  %first = mul i32 %block, %warps
  %warp = lshr i32 %thread, 5
  %index = add i32 %first, %warp
  %times = load ptr, ptr %launch
  %record = getelementptr %WarpTimes, ptr %times, i32 %index

  %sm = call i32 @llvm.nvvm.read.ptx.sreg.smid()
  %with.0 = insertvalue %WarpTimes zeroinitializer, i64 %start.cycles, 0
  %with.1 = insertvalue %WarpTimes %with.0, i64 %stop.cycles, 1
  %with.2 = insertvalue %WarpTimes %with.1, i64 %start.ns, 2
  %with.3 = insertvalue %WarpTimes %with.2, i64 %stop.ns, 3
  %with.sm = insertvalue %WarpTimes %with.3, i32 %sm, 5
  %measured = insertvalue %WarpTimes %with.sm, i32 1, 6
  store %WarpTimes %measured, ptr %record

  ; A barrier leaves no result to check.
  %verdict.field = getelementptr %Launch, ptr %launch, i32 0, i32 1
  %verdict = load ptr, ptr %verdict.field
  store i32 1, ptr %verdict
  ret void
}

; ptxas would unroll the loop by itself.
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
