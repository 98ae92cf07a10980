#include "analysis/input/source/unit/source_origin.h"

#include "analysis/ir/scope_facts.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/SourceMgr.h>

namespace scevd {
namespace {

using State = SourceLoop::State;

TripCount fixedCount(const std::string &trips, CountKind kind, std::vector<Reason> reasons = {}) {
  const Formula number{trips, trips, {}};
  return {.kind = kind,
          .exact = kind == CountKind::Exact ? std::optional(number) : std::nullopt,
          .max = number,
          .constantMax = trips,
          .reasons = std::move(reasons)};
}

/// The count of a loop that LLVM sees as none.
TripCount countOf(const SourceLoop &loop) {
  switch (loop.state) {
  case State::Natural:
    break;
  case State::Irreducible:
    return {.reasons = {{Code::Irreducible,
                         "A jump leads into the middle of the loop, so it has no one entry.",
                         loop.cause}}};
  case State::Unreachable:
    return fixedCount("0", CountKind::Exact);
  case State::Once:
    return fixedCount("1", CountKind::Exact);
  case State::AtMostOnce:
    return fixedCount(
        "1", CountKind::Bounded,
        {{Code::NeverRepeats, "Every path through the body leaves the loop.", loop.head}});
  case State::NotInstantiated:
    return {.reasons = {{Code::NotInstantiated,
                         "No code is made for this loop where it stands: its template is never "
                         "instantiated, it runs only at compile time, or it is part of a default.",
                         loop.head}}};
  case State::Broken:
    return {.reasons = {{Code::CompileError, "Its function does not compile.", loop.head}}};
  case State::Unsupported:
    return {.reasons = {{Code::UnsupportedFlag, loop.unsupported, loop.head}}};
  }
  return {};
}

bool contains(const std::vector<Range> &ranges, Position position) {
  return llvm::any_of(ranges, [&](const Range &range) { return range.contains(position); });
}

} // namespace

SourceOrigin::SourceOrigin(llvm::Function *function, std::string_view name,
                           const SourceNotes &notes)
    : function_(function), name_(name), notes_(notes) {
  if (function == nullptr)
    return;
  values_ = valuesOf(*function);
  llvm::append_range(blocks_, llvm::make_pointer_range(*function));
  for (const auto [value, place] : llvm::zip(values_, notes.places))
    places_[value] = &place;
  for (const SourceLoop &loop : notes.loops)
    if (loop.state == State::Natural)
      byHeader_[blocks_[loop.header]] = &loop;
}

llvm::Value *SourceOrigin::valueOf(const ValueRef &reference) const {
  if (reference.index)
    return values_[*reference.index];
  // Parsing the name of an object that the function never uses would declare it.
  const llvm::StringRef global = llvm::StringRef(reference.constant).split('@').second;
  if (!global.empty())
    return function_->getParent()->getNamedValue(global);
  llvm::SMDiagnostic error;
  return reference.constant.empty()
             ? nullptr
             : llvm::parseConstantValue(reference.constant, error, *function_->getParent());
}

std::vector<Site> SourceOrigin::sites(const llvm::LoopInfo &loops) const {
  std::vector<Site> sites;
  for (const SourceLoop &written : notes_.loops) {
    Site site{.loop = {.id = std::string(name_) + "#" + std::to_string(sites.size()),
                       .displayName = notes_.displayName,
                       .label = written.label,
                       .range = written.range,
                       .head = written.head,
                       .spans = {written.range},
                       .tripCount = countOf(written),
                       .facts = written.facts,
                       .checks = {.isUnreached = written.state == State::Unreachable}}};
    const Site *parent = written.parent ? &sites[*written.parent] : nullptr;
    if (parent != nullptr) {
      site.loop.parent = parent->loop.id;
      site.loop.depth = parent->loop.depth + 1;
    }
    if (written.state == State::Natural) {
      site.header = blocks_[written.header];
      site.isReplicated = written.isReplicated;
      // A loop on a path that leaves its parent is, to LLVM, no part of that parent.
      const llvm::Loop *around = loops.getLoopFor(site.header)->getParentLoop();
      std::optional<std::uint32_t> holder = written.parent;
      while (holder && around != nullptr && sites[*holder].header != around->getHeader() &&
             sites[*holder].hasTotal)
        holder = notes_.loops[*holder].parent;
      site.hasTotal = !written.isReplicated &&
                      (around == nullptr ? parent == nullptr : holder && sites[*holder].hasTotal);
      if (parent != nullptr && parent->hasTotal && !parent->loop.parent && around == nullptr &&
          !written.isReplicated)
        site.leaves = parent->header;
    } else if (parent == nullptr || written.state == State::Unreachable) {
      site.loop.total = {site.loop.tripCount.exact, site.loop.tripCount.max};
    }
    sites.push_back(std::move(site));
  }
  return sites;
}

Name SourceOrigin::nameOfVariable(std::uint32_t variable) const {
  const SourceVariable &described = notes_.variables[variable];
  Name name = nameFor(described.wording);
  if (!described.places.empty())
    name.range = described.places.front();
  return name;
}

const llvm::Argument *SourceOrigin::argumentOf(std::uint32_t variable) const {
  const SourceVariable &described = notes_.variables[variable];
  if (described.isParameter && described.isValue)
    for (const llvm::Argument &argument : function_->args())
      if (argument.getName() == described.wording.text)
        return &argument;
  return nullptr;
}

std::optional<NamedValue> SourceOrigin::named(const SourceLoop &loop, const LoopVariable &variable,
                                              const ValueRef &value) const {
  const SourceVariable &described = notes_.variables[variable.variable];
  llvm::Value *found = described.isValue ? valueOf(value) : nullptr;
  if (found == nullptr || loop.state != State::Natural)
    return std::nullopt;
  return NamedValue{nameOfVariable(variable.variable), found, blocks_[loop.header],
                    variable.usedAfter, described.type};
}

std::vector<NamedValue> SourceOrigin::valuesLeaving(const llvm::Loop &loop,
                                                    const llvm::LoopInfo & /*loops*/) const {
  std::vector<NamedValue> values;
  if (const SourceLoop *written = loopAt(loop.getHeader()))
    for (const LoopVariable &variable : written->variables)
      if (variable.changes)
        if (std::optional<NamedValue> value = named(*written, variable, variable.atEnd))
          values.push_back(std::move(*value));
  return values;
}

/// A variable is followed in the loops that change it, or else in one that reads it. A position
/// picks the innermost of those around it.
std::vector<NamedValue> SourceOrigin::findVariable(std::uint32_t variable,
                                                   const std::optional<Position> &position) const {
  for (const bool around : {true, false}) {
    for (const bool changes : {true, false}) {
      std::vector<NamedValue> values;
      for (const SourceLoop &loop : notes_.loops) {
        const auto listed = std::ranges::find(loop.variables, variable, &LoopVariable::variable);
        if (listed != loop.variables.end() && listed->changes == changes &&
            around == (position && loop.range.contains(*position)))
          if (std::optional<NamedValue> value = named(loop, *listed, listed->eachTrip))
            values.push_back(std::move(*value));
      }
      if (values.empty())
        continue;
      if (around)
        return {values.back()};
      return changes && !position ? values : std::vector{values.front()};
    }
  }
  return {};
}

/// The instruction that computes the expression with this text, or the smallest at this position.
std::vector<NamedValue> SourceOrigin::findExpression(const Question &question,
                                                     const llvm::LoopInfo &loops) const {
  std::optional<NamedValue> best;
  for (llvm::Instruction &instruction : llvm::instructions(*function_)) {
    const Place &place = *places_.lookup(&instruction);
    // The value of `a[i]` that moves with a loop is its address.
    const bool isElement =
        llvm::isa<llvm::GetElementPtrInst>(instruction) && place.text.ends_with(']');
    if (question.kind == QuestionKind::Value && !isElement &&
        (!question.name || (best && best->type == "address" && place.text.ends_with(']'))))
      continue;
    if (!place.range || instruction.isTerminator() || instruction.isCast() ||
        (question.name ? place.text != *question.name : !place.range->contains(*question.position)))
      continue;
    // Of the instructions for one expression, the last gives its value.
    if (best &&
        (place.range->start < best->name.range->start || best->name.range->end < place.range->end))
      continue;
    const llvm::Loop *loop = loops.getLoopFor(instruction.getParent());
    Name name{place.text, place.isSigned ? Sign::Signed : Sign::Unsigned, place.range};
    if (const auto *element = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
      name.scale = std::max<std::uint64_t>(
          function_->getDataLayout().getTypeAllocSize(element->getResultElementType()), 1);
    best = {name, &instruction, loop != nullptr ? loop->getHeader() : nullptr, false,
            instruction.getType()->isPointerTy() ? "address" : "number"};
  }
  return best ? std::vector{*best} : std::vector<NamedValue>();
}

std::vector<NamedValue> SourceOrigin::find(const Question &question,
                                           const llvm::LoopInfo &loops) const {
  const bool forCost = question.kind == QuestionKind::InstructionCost;
  if (!question.name && !question.position)
    return {};
  if (forCost && !question.name)
    return findExpression(question, loops);
  std::vector<NamedValue> values;
  for (const auto [index, variable] : llvm::enumerate(notes_.variables))
    if (question.name ? variable.wording.text == *question.name ||
                            variable.wording.text == addressText(*question.name)
                      : contains(variable.places, *question.position))
      llvm::append_range(values, findVariable(index, question.position));
  if (values.empty() && question.name)
    return findExpression(question, loops);
  if (question.kind == QuestionKind::Value && !question.name)
    for (NamedValue &element : findExpression(question, loops))
      if (element.header != nullptr &&
          (values.empty() || element.name.text.starts_with(values[0].name.text + "[")))
        values.push_back(std::move(element));
  // What costs something about a counter is its step.
  for (NamedValue &named : values) {
    const auto *counter = llvm::dyn_cast<llvm::PHINode>(named.value);
    if (forCost && counter != nullptr && counter->getParent() == named.header)
      if (const llvm::BasicBlock *latch = loops.getLoopFor(named.header)->getLoopLatch())
        named.value = counter->getIncomingValueForBlock(latch);
  }
  return values;
}

std::string SourceOrigin::nameOf(const llvm::Value &value) const {
  if (const SourceLoop *loop = loopAt(&value); loop != nullptr)
    return loop->label;
  if (const auto *block = llvm::dyn_cast<llvm::BasicBlock>(&value))
    return nameOf(*block->getTerminator());
  const Place *place = places_.lookup(&value);
  if (place != nullptr && !place->text.empty())
    return place->text;
  if (llvm::isa<llvm::StoreInst>(value))
    return "a store";
  return llvm::isa<llvm::CallBase>(value) ? "a call" : "an intermediate value";
}

std::optional<Range> SourceOrigin::rangeOf(const llvm::Value &value) const {
  const Place *place = places_.lookup(&value);
  return place != nullptr ? place->range : std::nullopt;
}

} // namespace scevd
