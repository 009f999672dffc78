; Swift declares the values of an async function's variables. After a suspend, a debugger finds each
; from the context that the continuation was entered with: its own, or that of its callee.
;
; Earlier versions have no #dbg_declare_value.
; REQUIRES: llvm-22
; RUN: %fermata_opt -passes='default<O0>' -fermata-disable=share,recompute %s \
; RUN:   | llc -O0 -filetype=obj | llvm-dwarfdump - | FileCheck %s
;
; CHECK-LABEL: DW_AT_linkage_name ("fTQ1_")
; CHECK:       DW_AT_location (DW_OP_entry_value(DW_OP_reg14 R14), DW_OP_deref, DW_OP_plus_uconst [[VALUE:0x1.]])
; CHECK-NEXT:  DW_AT_name ("value")
; CHECK:       DW_AT_location (DW_OP_entry_value(DW_OP_reg14 R14), DW_OP_deref, DW_OP_plus_uconst [[LOCAL:0x1.]])
; CHECK-NEXT:  DW_AT_name ("local")
; CHECK-LABEL: DW_AT_linkage_name ("fTY0_")
; CHECK:       DW_AT_location (DW_OP_entry_value(DW_OP_reg14 R14), DW_OP_plus_uconst [[VALUE]])
; CHECK-NEXT:  DW_AT_name ("value")
; CHECK:       DW_AT_location (DW_OP_entry_value(DW_OP_reg14 R14), DW_OP_plus_uconst [[LOCAL]])
; CHECK-NEXT:  DW_AT_name ("local")
;
; The ramp's variables are found the same way, even one that is loaded before the frame exists.
; A parameter that is not in the context gets a stack slot, since its register is soon reused.
; The projection has the line of its suspend, which ends the prologue before it.
; RUN: %fermata_opt -passes='default<O0>' -fermata-disable=share,recompute -S %s \
; RUN:   | FileCheck %s --check-prefix=IR
; IR-LABEL: define {{.*}} @f(
; IR-DAG:   store i64 %type, ptr [[SLOT:%[^ ,]+]]
; IR-DAG:   #dbg_declare(ptr [[SLOT]], [[TYPE:![0-9]+]], !DIExpression(),
; IR-DAG:   #dbg_declare(ptr %context, [[LOCAL:![0-9]+]], !DIExpression(DW_OP_LLVM_entry_value, 1, DW_OP_plus_uconst, 16)
; IR-LABEL: define {{.*}} @fTQ1_(
; IR:       load ptr, ptr %0, align 8, !dbg [[PROJECTION:![0-9]+]]
; IR-DAG:   [[TYPE]] = !DILocalVariable(name: "type"
; IR-DAG:   [[LOCAL]] = !DILocalVariable(name: "local"
; IR-DAG:   [[PROJECTION]] = !DILocation(line: 1,
;
; The debuggers of other languages cannot find that entry value.
; RUN: sed s/DW_LANG_Swift/DW_LANG_C/ %s | %fermata_opt -passes='default<O0>' -S \
; RUN:   | FileCheck %s --check-prefix=OTHER --implicit-check-not=entry_value
; OTHER-LABEL: define {{.*}} @fTQ1_(
; OTHER:       #dbg_value(

target triple = "x86_64-unknown-linux-gnu"

@f.pointer = constant <{i32, i32}> <{i32 0, i32 16}>

declare swifttailcc void @wait(ptr)
declare void @use(i64, ptr)

define internal ptr @__swift_async_resume_get_context(ptr %context) {
  ret ptr %context
}

define internal ptr @__swift_async_resume_project_context(ptr %callee.context) {
  %context = load ptr, ptr %callee.context
  ret ptr %context
}

define internal swifttailcc void @transfer(ptr %next) {
  musttail call swifttailcc void @wait(ptr %next)
  ret void
}

define swifttailcc void @f(ptr swiftasync %context, i64 %value, i64 %type) !dbg !3 {
  %local = alloca i64
    #dbg_declare_value(i64 %value, !6, !DIExpression(), !8)
    #dbg_declare_value(ptr %local, !7, !DIExpression(), !8)
    #dbg_value(i64 %type, !10, !DIExpression(), !8)
  %unused = load i64, ptr %local
  %id = call token @llvm.coro.id.async(i32 16, i32 16, i32 0, ptr @f.pointer)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  call void @use(i64 %value, ptr %local), !dbg !8
  %first = call ptr @llvm.coro.async.resume()
  %a = call {ptr} (i32, ptr, ptr, ...) @llvm.coro.suspend.async.sl_p0s(i32 0, ptr %first, ptr @__swift_async_resume_get_context, ptr @transfer, ptr %first), !dbg !8
  call void @use(i64 %value, ptr %local), !dbg !8
  %second = call ptr @llvm.coro.async.resume()
  %b = call {ptr} (i32, ptr, ptr, ...) @llvm.coro.suspend.async.sl_p0s(i32 0, ptr %second, ptr @__swift_async_resume_project_context, ptr @transfer, ptr %second), !dbg !8
  call void @use(i64 %value, ptr %local), !dbg !8
  call void (ptr, i1, ...) @llvm.coro.end.async(ptr %frame, i1 false), !dbg !8
  unreachable
}

!llvm.module.flags = !{!0, !9}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_Swift, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.swift", directory: "")
!3 = distinct !DISubprogram(name: "f", linkageName: "f", file: !2, type: !4, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{})
!5 = !DIBasicType(name: "Int", size: 64, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "value", arg: 1, scope: !3, type: !5)
!7 = !DILocalVariable(name: "local", scope: !3, type: !5)
!8 = !DILocation(line: 1, scope: !3)
!9 = !{i32 2, !"Dwarf Version", i32 5}
!10 = !DILocalVariable(name: "type", scope: !3, type: !5)
