#include "analysis/work/summary.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <llvm/ADT/STLExtras.h>

#include <sstream>

namespace scevd {
namespace {

using Out = cereal::BinaryOutputArchive;
using In = cereal::BinaryInputArchive;

constexpr std::size_t mostTags = 12;
constexpr std::size_t mostLinks = 32;

// Most are small, or the end of an unknown number's range. Decimal is slow for that one.
void transfer(Out &out, const Int &number) {
  static const Int small = powerOfTwo(62);
  const bool isSmall = abs(number) < small;
  out(isSmall ? static_cast<std::int64_t>(number) : INT64_MAX);
  if (!isSmall)
    out(number == Inputs::endOfUnknown() ? "" : decimal(number));
}

void transfer(In &in, Int &number) {
  std::int64_t small = 0;
  in(small);
  number = Int(small);
  if (small != INT64_MAX)
    return;
  std::string text;
  in(text);
  number = text.empty() ? Inputs::endOfUnknown() : parseDecimal(text).value();
}

} // namespace

// A type that protocol/model_fields.def lists needs the same fields here: the linker keeps one
// definition of the two.
void serialize(auto &archive, Position &x) { archive(x.line, x.character); }
void serialize(auto &archive, Range &x) { archive(x.start, x.end); }
void serialize(auto &archive, Variable &x) {
  archive(x.name, x.bits, x.isSigned, x.range, x.sourceName);
}

// NOLINTNEXTLINE(misc-use-internal-linkage): cereal finds it by its argument's namespace
void save(Out &out, const Expr &value) {
  transfer(out, value.offset());
  out(value.terms().size());
  for (const auto &[factor, atom] : value.terms()) {
    transfer(out, factor);
    out(atom->op, atom->args);
    if (!atom->symbol)
      continue;
    out(atom->symbol->id, atom->symbol->variable);
    transfer(out, atom->symbol->range.lo);
    transfer(out, atom->symbol->range.hi);
  }
}

// NOLINTNEXTLINE(misc-use-internal-linkage): likewise
void load(In &in, Expr &value) {
  Int number;
  std::size_t terms = 0;
  transfer(in, number);
  in(terms);
  for (value = number; terms > 0; --terms) {
    Op op{};
    std::vector<Expr> args;
    Symbol symbol;
    transfer(in, number);
    in(op, args);
    if (op == Op::Symbol) {
      in(symbol.id, symbol.variable);
      transfer(in, symbol.range.lo);
      transfer(in, symbol.range.hi);
    }
    value = value + (op == Op::Symbol ? Expr(symbol) : makeAtom(op, args)) * number;
  }
}

void serialize(auto &archive, Route &x) { archive(x.argument, x.global, x.offsets, x.piece); }
void serialize(auto &archive, Input &x) {
  archive(x.kind, x.route, x.tags, x.isPointer, x.isCell, x.scale, x.displacement, x.link, x.word,
          x.isIndirect, x.text, x.root, x.rootType, x.variable, x.exponent, x.symbol);
  transfer(archive, x.base);
}
void serialize(auto &archive, Assumption &x) {
  archive(x.code, x.text, x.range, x.condition, x.appliesTo, x.nearLimit);
}
void serialize(auto &archive, Doubt &x) { archive(x.code, x.text, x.range, x.quoted, x.nearLimit); }
void serialize(auto &archive, Condition &x) { archive(x.holds, x.otherwise, x.range); }
void serialize(auto &archive, Cause &x) { archive(x.code, x.chain, x.omitted, x.text, x.range); }
void serialize(auto &archive, UnseenCall &x) { archive(x.name, x.range); }
void serialize(auto &archive, Grounds &x) {
  archive(x.assumptions, x.conditions, x.doubts, x.causes, x.unseen);
}
void serialize(auto &archive, Amount &x) { archive(x.value, x.isExact, x.grounds); }
void serialize(auto &archive, Writes::Shown &x) { archive(x.route, x.bytes, x.isText); }
void serialize(auto &archive, Writes &x) {
  archive(x.anything, x.tags, x.elements, x.shown, x.links);
}
void serialize(auto &archive, Part &x) {
  archive(x.kind, x.label, x.callee, x.range, x.amount, x.each, x.parts);
}
void serialize(auto &archive, WorkWarning &x) { archive(x.code, x.text, x.cure, x.range, x.loop); }
void serialize(auto &archive, RecursiveCall::Passed &x) {
  archive(x.route, x.isSigned, x.value, x.grounds);
}
void serialize(auto &archive, RecursiveCall &x) {
  archive(x.callee, x.range, x.passed, x.nonNegative, x.nonZero, x.before, x.grounds);
}
void serialize(auto &archive, Draft &x) {
  archive(x.name, x.inputs.byId, x.work, x.least, x.most, x.ofResult, x.scans, x.appends, x.writes,
          x.id, x.parts, x.warnings, x.calls, x.branching);
}

void Writes::addKinds(const Writes &other) {
  tags.insert(other.tags.begin(), other.tags.end());
  anything = anything || other.anything || tags.size() > mostTags;
  if (anything)
    tags.clear();
  elements = elements || other.elements;
  for (const std::int64_t link : other.links)
    if (links.size() < mostLinks)
      links.insert(link);
}

std::string encodeSummary(Summary summary) {
  std::vector<Expr> used = summary.scans;
  used.insert(used.end(),
              {summary.work.value, summary.least.value_or(0), summary.most.value_or(0)});
  for (Condition &condition : summary.work.grounds.conditions) {
    used.push_back(condition.holds);
    condition.range.reset();
  }
  std::set<const Input *> kept;
  for (const Expr &value : used)
    for (const Input *input : summary.inputs.in(value))
      kept.insert(input);
  std::erase_if(summary.inputs.byId,
                [&](const auto &each) { return !kept.contains(&each.second); });
  return encodeDraft({std::move(summary)});
}

std::string encodeDraft(const Draft &draft) {
  std::ostringstream bytes;
  Out{bytes}(draft);
  return std::move(bytes).str();
}

Draft decodeDraft(const std::string &bytes) {
  std::istringstream stream(bytes);
  Draft draft;
  In{stream}(draft);
  return draft;
}

} // namespace scevd
