#include "analysis/input/source/notes.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace scevd {

// A type that protocol/model_fields.def lists needs the same fields here: the linker keeps one
// definition of the two.
void serialize(auto &archive, Position &x) { archive(x.line, x.character); }
void serialize(auto &archive, Range &x) { archive(x.start, x.end); }
void serialize(auto &archive, ValueRef &x) { archive(x.index, x.constant); }
void serialize(auto &archive, Wording &x) { archive(x.text, x.isSigned, x.scale, x.isAligned); }
void serialize(auto &archive, SourceVariable &x) {
  archive(x.wording, x.type, x.isParameter, x.isValue, x.places);
}
void serialize(auto &archive, Held &x) { archive(x.variable, x.value); }
void serialize(auto &archive, LoopVariable &x) {
  archive(x.variable, x.eachTrip, x.atEnd, x.changes, x.isOwn, x.usedAfter);
}
void serialize(auto &archive, TextEdit &x) { archive(x.range, x.newText); }
void serialize(auto &archive, Remedy &x) {
  archive(x.code, x.title, x.assumes, x.edits, x.mayGiveCount);
}
void serialize(auto &archive, DeclaredFact &x) {
  archive(x.kind, x.expression, x.reason, x.source, x.constant, x.refuted);
}
void serialize(auto &archive, SourceLoop &x) {
  archive(x.state, x.label, x.range, x.head, x.cause, x.parent, x.header, x.body, x.scope,
          x.variables, x.remedies, x.unsupported, x.isReplicated, x.facts, x.privateVolatiles);
}
void serialize(auto &archive, Spelling &x) {
  archive(x.wording, x.identity, x.needs, x.reads, x.start, x.size, x.owner, x.hiddenAt);
}
void serialize(auto &archive, Place &x) {
  archive(x.text, x.range, x.isSigned, x.isPhrase, x.shortName);
}
void serialize(auto &archive, Pointee &x) { archive(x.pointer, x.text, x.type); }
void serialize(auto &archive, Address &x) { archive(x.object, x.wording); }
void serialize(auto &archive, SourceNotes &x) {
  archive(x.displayName, x.loops, x.variables, x.spellings, x.addresses, x.places, x.arguments,
          x.pointees, x.isBare);
}

std::string encodeNotes(const SourceNotes &notes) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(notes);
  return std::move(bytes).str();
}

SourceNotes decodeNotes(const std::string &bytes) {
  std::istringstream stream(bytes);
  SourceNotes notes;
  cereal::BinaryInputArchive{stream}(notes);
  return notes;
}

} // namespace scevd
