; A module without coroutines keeps the location of a variable whose expression
; uses its only operand twice.
;
; RUN: %fermata_opt -passes='default<O2>' -S %s | FileCheck %s
; CHECK: #dbg_value(!DIArgList(i32 %x)

define i32 @f(i32 %a) !dbg !4 {
  %x = call i32 @g(i32 %a), !dbg !8
    #dbg_value(!DIArgList(i32 %x), !7, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 0, DW_OP_mul, DW_OP_stack_value), !8)
  %y = call i32 @g(i32 %x), !dbg !8
  ret i32 %y, !dbg !8
}
declare i32 @g(i32)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "f", scope: !1, file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{})
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocalVariable(name: "square", scope: !4, file: !1, type: !6)
!8 = !DILocation(line: 1, scope: !4)
