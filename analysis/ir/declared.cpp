#include "analysis/ir/declared.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

constexpr llvm::StringLiteral markAttribute = "scevd.fact";
constexpr llvm::StringLiteral loopName = "scevd.loop";
constexpr char separator = '\x1f';
constexpr unsigned deepest = 8;

/// Whether the two are the same arithmetic on the same values and the same memory.
bool readAlike(const llvm::Value &one, const llvm::Value &other, unsigned depth = 0) {
  const auto *first = llvm::dyn_cast<llvm::Instruction>(&one);
  const auto *second = llvm::dyn_cast<llvm::Instruction>(&other);
  if (&one == &other || first == nullptr || second == nullptr || depth == deepest)
    return &one == &other;
  return llvm::isa<llvm::GetElementPtrInst, llvm::CastInst, llvm::BinaryOperator, llvm::LoadInst>(
             first) &&
         first->isSameOperationAs(second) &&
         llvm::all_of(llvm::zip(first->operand_values(), second->operand_values()),
                      [&](const auto &pair) {
                        return readAlike(*std::get<0>(pair), *std::get<1>(pair), depth + 1);
                      });
}

/// Bytes at an offset from a pointer.
struct Span {
  Span(const llvm::Value &address, std::uint64_t size, const llvm::DataLayout &layout)
      : bytes(static_cast<std::int64_t>(size)) {
    llvm::APInt distance(layout.getIndexTypeSizeInBits(address.getType()), 0);
    base = address.stripAndAccumulateConstantOffsets(layout, distance, true);
    offset = distance.getSExtValue();
  }
  explicit Span(const llvm::Instruction &access)
      : Span(*llvm::getLoadStorePointerOperand(&access),
             access.getDataLayout()
                 .getTypeStoreSize(llvm::getLoadStoreType(&access))
                 .getKnownMinValue(),
             access.getDataLayout()) {}

  [[nodiscard]] bool holds(const Span &other) const {
    return offset <= other.offset && other.offset + other.bytes <= offset + bytes &&
           readAlike(*base, *other.base);
  }

  const llvm::Value *base = nullptr;
  std::int64_t offset = 0;
  std::int64_t bytes = 0;
};

void addReads(const llvm::Value &value, std::vector<Span> &spans, unsigned depth = 0) {
  const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  // A value that was read earlier, and kept in a variable, is no part of the expression.
  if (instruction == nullptr || depth == deepest || llvm::isa<llvm::PHINode, llvm::CallBase>(value))
    return;
  if (llvm::isa<llvm::LoadInst>(value))
    spans.emplace_back(*instruction);
  for (const llvm::Value *operand : instruction->operand_values())
    if (operand->hasOneUse())
      addReads(*operand, spans, depth + 1);
}

/// The memory itself, and what is read on the way to it.
std::vector<Span> spansOf(const llvm::CallBase &mark) {
  std::vector<Span> spans;
  const llvm::Value &value = *mark.getArgOperand(0);
  if (value.getType()->isPointerTy())
    spans.emplace_back(value, factMarkOf(mark).value().bytes, mark.getDataLayout());
  if (value.hasOneUse())
    addReads(value, spans);
  return spans;
}

template <class Access>
llvm::SmallVector<Access *> accessesTo(const llvm::CallBase &mark, const llvm::Loop &loop) {
  const std::vector<Span> spans = spansOf(mark);
  llvm::SmallVector<Access *> accesses;
  for (llvm::BasicBlock *block : loop.blocks())
    for (llvm::Instruction &instruction : *block)
      if (auto *access = llvm::dyn_cast<Access>(&instruction);
          access != nullptr &&
          llvm::any_of(spans, [&](const Span &each) { return each.holds(Span(instruction)); }))
        accesses.push_back(access);
  return accesses;
}

void believeStable(const llvm::CallBase &mark, const llvm::Loop &loop, Aliasing &aliasing) {
  if (storeAgainst(mark, loop) != nullptr)
    return;
  for (llvm::LoadInst *load : accessesTo<llvm::LoadInst>(mark, loop)) {
    load->setVolatile(false);
    for (const llvm::BasicBlock *block : loop.blocks())
      for (const llvm::Instruction &writer : *block)
        if (writer.mayWriteToMemory())
          aliasing.spare(writer, *load, false);
  }
}

} // namespace

void setFactMark(llvm::CallBase &call, const FactMark &mark) {
  const DeclaredFact &fact = mark.fact;
  std::string text;
  for (std::string part :
       {std::to_string(static_cast<int>(fact.kind)), fact.expression, fact.reason, fact.source,
        mark.loop, std::string(mark.isSigned ? "signed" : ""), std::to_string(mark.bytes)}) {
    std::ranges::replace(part, separator, ' ');
    text += part + separator;
  }
  call.addFnAttr(llvm::Attribute::get(call.getContext(), markAttribute, text));
}

std::optional<FactMark> factMarkOf(const llvm::Value &call) {
  const auto *marker = llvm::dyn_cast<llvm::CallBase>(&call);
  if (marker == nullptr || !marker->getAttributes().hasFnAttr(markAttribute) ||
      marker->arg_size() != 1)
    return std::nullopt;
  llvm::SmallVector<llvm::StringRef, 8> parts;
  marker->getFnAttr(markAttribute).getValueAsString().split(parts, separator);
  unsigned kind = 0;
  std::uint64_t bytes = 0;
  if (parts.size() != 8 || parts[0].getAsInteger(10, kind) || kind >= std::size(factVerbs) ||
      parts[6].getAsInteger(10, bytes))
    return std::nullopt;
  return FactMark{{static_cast<FactKind>(kind), parts[1].str(), parts[2].str(), parts[3].str()},
                  parts[4].str(),
                  !parts[5].empty(),
                  bytes};
}

llvm::SmallVector<llvm::CallBase *> factMarksIn(const llvm::Function &function) {
  llvm::SmallVector<llvm::CallBase *> marks;
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    if (factMarkOf(instruction))
      marks.push_back(const_cast<llvm::CallBase *>(llvm::cast<llvm::CallBase>(&instruction)));
  return marks;
}

void nameLoop(llvm::BasicBlock &header, llvm::StringRef name) {
  llvm::LLVMContext &context = header.getContext();
  header.getTerminator()->setMetadata(
      loopName, llvm::MDNode::get(context, llvm::MDString::get(context, name)));
}

llvm::SmallVector<llvm::CallBase *> factMarksOf(const llvm::Loop &loop,
                                                const llvm::DominatorTree &tree) {
  const llvm::BasicBlock *header = loop.getHeader();
  const llvm::MDNode *node = header->getTerminator()->getMetadata(loopName);
  const auto *name = node != nullptr && node->getNumOperands() == 1
                         ? llvm::dyn_cast_or_null<llvm::MDString>(node->getOperand(0))
                         : nullptr;
  llvm::SmallVector<llvm::CallBase *> marks = factMarksIn(*header->getParent());
  llvm::erase_if(marks, [&](const llvm::CallBase *each) {
    const FactMark mark = factMarkOf(*each).value();
    return !tree.properlyDominates(each->getParent(), header) ||
           (mark.fact.kind != FactKind::Assume &&
            (name == nullptr || name->getString() != mark.loop));
  });
  return marks;
}

const llvm::Instruction *storeAgainst(const llvm::CallBase &mark, const llvm::Loop &loop) {
  const auto stores = accessesTo<llvm::StoreInst>(mark, loop);
  return stores.empty() ? nullptr : stores.front();
}

llvm::Value &truthIn(llvm::Value &value) {
  using namespace llvm::PatternMatch;
  llvm::Value *inner = nullptr;
  return match(&value, m_Add(m_Value(inner), m_Zero())) || match(&value, m_ZExt(m_Value(inner))) ||
                 match(&value, m_Not(m_Not(m_Value(inner)))) ||
                 match(&value,
                       m_SpecificICmp(llvm::CmpInst::ICMP_NE, m_ZExt(m_Value(inner)), m_Zero()))
             ? truthIn(*inner)
             : value;
}

void believeFacts(Analyses &analyses, Aliasing &aliasing, llvm::Function &function) {
  const llvm::SmallVector<llvm::CallBase *> marks = factMarksIn(function);
  if (marks.empty())
    return;
  for (llvm::CallBase *mark : marks)
    if (factMarkOf(*mark).value().fact.kind == FactKind::Assume &&
        mark->getArgOperand(0)->getType()->isIntegerTy()) {
      llvm::IRBuilder<> builder(mark);
      llvm::Value *truth = &truthIn(*mark->getArgOperand(0));
      analyses.assumptions.registerAssumption(llvm::cast<llvm::AssumeInst>(builder.CreateAssumption(
          truth->getType()->isIntegerTy(1) ? truth : builder.CreateIsNotNull(truth))));
    }
  for (const llvm::Loop *loop : analyses.loops.getLoopsInPreorder())
    for (const llvm::CallBase *mark : factMarksOf(*loop, analyses.dominators))
      if (factMarkOf(*mark).value().fact.kind == FactKind::Stable)
        believeStable(*mark, *loop, aliasing);
}

} // namespace scevd
