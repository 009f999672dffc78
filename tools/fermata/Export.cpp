// Prints the report as JSON.

#include "Support/Names.h"
#include "Usage.h"
#include "Views.h"

using namespace llvm;
using namespace fermata;

static void writeUsage(json::OStream &Out, const CoroutineRecord &C) {
  Usage Used(C);
  Out.attribute("padding", Used.Padding.length());
  Out.attribute("live_bytes", Used.LiveBytes);
  Out.attribute("peak_suspend", Used.Peak);
}

void fermata::printJSON(raw_ostream &OS, const Record &R) {
  json::OStream Out(OS);
  auto WriteLiveAt = [&](const FieldRecord &F) {
    Out.attributeArray("live_at", [&] {
      for (Segment S : F.Live.segments())
        for (Point N = S.Begin; N != S.End; ++N)
          Out.value(N);
    });
  };
  auto WriteCallee = [&](const CallRecord &Call) {
    Out.attribute("short_callee", jsonText(shortName(Call.Callee)));
  };
  auto WriteName = [&](const FunctionRecord &F) {
    Out.attribute("short_name", jsonText(shortName(F.Name)));
  };
  auto WriteUsage = [&](const CoroutineRecord &C) { writeUsage(Out, C); };
  writeRecord(Out, R, {WriteLiveAt, WriteCallee, WriteName, WriteUsage});
  OS << '\n';
}
