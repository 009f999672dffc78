"""Adds `fermata-bt` and `fermata-tasks` to lldb. Load it with `command script import`."""

from typing import Any, Callable, Iterable, Iterator

import lldb  # type: ignore  # Only lldb's own Python has this module.

from fermata_debug import commands
from fermata_debug.debugger import Activation, CommandError, Debugger, Member, Struct


def describe(kind: lldb.SBType) -> Struct:
    kind = kind.GetPointeeType() if kind.IsPointerType() else kind
    return Struct(kind.GetByteSize(), [
        Member(field.name or "", field.byte_offset, field.type.GetByteSize(), field.type)
        for field in kind.fields])


def addresses_of(value: lldb.SBValue) -> Iterator[int]:
    value = value.GetNonSyntheticValue()
    kind = value.GetType().GetCanonicalType()
    if kind.IsReferenceType():
        yield from addresses_of(value.Dereference())
    elif kind.GetTypeClass() in (lldb.eTypeClassStruct, lldb.eTypeClassClass):
        for child in value.children:
            yield from addresses_of(child)
    else:
        yield value.GetValueAsUnsigned()


def text_of(value: lldb.SBValue, depth: int = 0) -> str:
    """On one line, as gdb has it."""
    if value.GetType().IsReferenceType():
        return f"@{value.GetValueAsUnsigned():#x}: {text_of(value.Dereference(), depth + 1)}"
    if value.GetError().Fail():
        return f"<error: {value.GetError().GetCString()}>"
    if value.GetValue() or (value.GetSummary() and not value.MightHaveChildren()):
        return " ".join(filter(None, (value.GetValue(), value.GetSummary())))
    if depth > 4:
        return "{...}"
    children = [value.GetChildAtIndex(n) for n in range(value.GetNumChildren(201))]
    parts = [("" if (child.name or "[").startswith("[") else f"{child.name} = ")
             + text_of(child, depth + 1) for child in children[:200]]
    members = "{" + ", ".join(parts + ["..."] * (len(children) > 200)) + "}"
    return " ".join(filter(None, (value.GetSummary(), members)))


class Lldb(Debugger):
    def __init__(self, context: lldb.SBExecutionContext) -> None:
        self.target, self.process, self.frame = context.target, context.process, context.frame
        self.word_size = self.target.GetAddressByteSize()
        self.byte_order = "big" if self.target.GetByteOrder() == lldb.eByteOrderBig else "little"

    def read(self, address: int, size: int) -> bytes | None:
        data = self.process.ReadMemory(address, size, lldb.SBError())
        return bytes(data) if data and len(data) == size else None

    def functions(self) -> Iterable[tuple[int, str]]:
        for module in self.target.modules:
            for symbol in module:
                name = symbol.GetMangledName() or symbol.GetName() or ""
                if "." in name and symbol.GetType() == lldb.eSymbolTypeCode:
                    yield symbol.GetStartAddress().GetLoadAddress(self.target), name

    def demangle(self, symbol: str) -> str:
        result = lldb.SBCommandReturnObject()
        self.target.GetDebugger().GetCommandInterpreter().HandleCommand(
            f"language cplusplus demangle {symbol}", result)
        return (result.GetOutput() or "").partition(" ---> ")[2].strip() or symbol

    def variable_type(self, function: int, name: str) -> Struct | None:
        block = self.target.ResolveLoadAddress(function).GetFunction().GetBlock()
        variable = block.GetVariables(self.target, False, True, False).GetFirstValueByName(name)
        return describe(variable.GetType()) if variable.GetType().IsValid() else None

    def type_named(self, name: str) -> Struct | None:
        kind = self.target.FindFirstType(name)
        return describe(kind) if kind.IsValid() else None

    def show(self, kind: Any, place: int | bytes) -> str:
        if isinstance(place, int):
            address = self.target.ResolveLoadAddress(place)
            return text_of(self.target.CreateValueFromAddress("value", address, kind))
        data = lldb.SBData()
        data.SetDataWithOwnership(lldb.SBError(), place, self.target.GetByteOrder(), self.word_size)
        return text_of(self.target.CreateValueFromData("value", data, kind))

    def addresses_in(self, expression: str) -> Iterable[int]:
        value = self.frame.GetValueForVariablePath(expression)
        if not value.IsValid() or value.GetError().Fail():
            value = self.target.EvaluateExpression(expression)
        if value.GetError().Fail():
            raise CommandError(value.GetError().GetCString())
        return addresses_of(value)

    def activations(self, selected_only: bool) -> Iterable[Activation]:
        frames = ([frame for thread in self.process for frame in thread] if not selected_only
                  else self.frame.GetThread().frames[self.frame.GetFrameID():])
        for frame in frames:
            variables = frame.GetFrameBlock().GetVariables(
                frame, False, True, False, lldb.eNoDynamicValues)
            if (variable := variables.GetFirstValueByName("__coro_frame")).IsValid():
                address = variable.GetLoadAddress()
                yield Activation(variable.GetTypeName(),
                                 None if address == lldb.LLDB_INVALID_ADDRESS else address)

    def stack_pointers(self) -> list[int]:
        return [thread.GetFrameAtIndex(0).GetSP() for thread in self.process]

    def writable_regions(self) -> Iterable[range]:
        regions, region = self.process.GetMemoryRegions(), lldb.SBMemoryRegionInfo()
        for number in range(regions.GetSize()):
            regions.GetMemoryRegionAtIndex(number, region)
            name = region.GetName() or ""
            is_device = name.startswith("/dev/") and not name.startswith(("/dev/zero", "/dev/shm"))
            if region.IsWritable() and not is_device:
                yield range(region.GetRegionBase(), region.GetRegionEnd())

    def find_sections(self, name: str) -> Iterable[range]:
        for module in self.target.modules:
            if section := module.FindSection(name):
                start = section.GetLoadAddress(self.target)
                yield range(start, start + section.GetByteSize())


class Command:
    run: Callable[[Debugger, str], Iterator[str]]
    text: str

    def __init__(self, debugger: lldb.SBDebugger, session: dict[str, Any]) -> None:
        pass

    def __call__(self, debugger: lldb.SBDebugger, arguments: str,
                 context: lldb.SBExecutionContext, result: lldb.SBCommandReturnObject) -> None:
        try:
            if not context.process.IsValid():
                raise CommandError("There is neither a process nor a core file.")
            for line in type(self).run(Lldb(context), arguments):
                result.AppendMessage(line)
        except CommandError as error:
            result.SetError(str(error))

    def get_short_help(self) -> str:
        return self.text.partition("\n")[0]

    def get_long_help(self) -> str:
        return self.text.partition("\n")[2]


class Backtrace(Command):
    run, text = commands.backtrace, commands.BACKTRACE_HELP


class Tasks(Command):
    run, text = commands.tasks, commands.TASKS_HELP


def __lldb_init_module(debugger: lldb.SBDebugger, session: dict[str, Any]) -> None:
    for name, kind in ("fermata-bt", "Backtrace"), ("fermata-tasks", "Tasks"):
        debugger.HandleCommand(f"command script add --overwrite --class {__name__}.{kind} {name}")
