#include "analysis/ir/evidence.h"

#include "analysis/ir/analyses.h"
#include "analysis/ir/tags.h"
#include "analysis/ir/unsupported.h"

#include <llvm/IR/Operator.h>

namespace scevd {
namespace {

/// Whether the pointer is `&x` for a variable or member that is just what the load reads.
bool isAddressOfScalar(const llvm::Value &pointer, const llvm::Instruction &reader) {
  llvm::Type *type = nullptr;
  if (const auto *local = llvm::dyn_cast<llvm::AllocaInst>(&pointer))
    type = local->getAllocatedType();
  else if (const auto *global = llvm::dyn_cast<llvm::GlobalVariable>(&pointer))
    type = global->getValueType();
  else if (const auto *member = llvm::dyn_cast<llvm::GEPOperator>(&pointer))
    type = member->getNumIndices() > 1 ? member->getResultElementType() : nullptr;
  return type == reader.getType() && llvm::isa<llvm::LoadInst>(reader) &&
         !hasTag(reader, Tag::Cell);
}

/// Whether a loop's pointer becomes what is read there.
bool isLink(const AccessPath &read) {
  const auto *node = llvm::dyn_cast<llvm::PHINode>(read.root);
  return node != nullptr && read.steps.size() == 1 &&
         llvm::any_of(node->incoming_values(), [&](const llvm::Value *next) {
           const auto *load = llvm::dyn_cast<llvm::LoadInst>(next);
           return load != nullptr && load->getPointerOperand()->getPointerOffsetFrom(
                                         node, node->getDataLayout()) == read.steps[0].first;
         });
}

bool hasUnseenBody(const llvm::CallBase &call) {
  const llvm::Function *callee = call.getCalledFunction();
  return callee == nullptr || !isInSight(*callee);
}

} // namespace

AccessPaths pathsAtStake(AccessPaths paths, bool writerComesLater) {
  if (!writerComesLater || paths.empty() || !isLink(paths.front()))
    return paths;
  return {paths.front().followedBy(
      {nullptr, {Span(), paths.front().steps.back()}, paths.front().bytes})};
}

Evidence::Evidence(llvm::Function &function, llvm::ArrayRef<Fact> facts) {
  const std::vector<llvm::Value *> values = valuesOf(function);
  for (const Fact &fact : facts)
    if (fact.kind == Fact::Kind::Examined)
      examined_.insert(values[fact.subject]);
    else if (fact.kind == Fact::Kind::Interrupted)
      interrupted_.insert(values[fact.subject]);
    else if (fact.kind == Fact::Kind::Changes)
      changes_.insert({values[fact.subject], values[fact.first]});
}

bool Evidence::isShown(const llvm::Instruction &writer, const llvm::Instruction &reader,
                       bool comesLater) {
  if (changes_.contains({&writer, &reader}))
    return true;
  const auto [known, isNew] = read_.try_emplace({&reader, comesLater});
  if (isNew)
    known->second = pathsAtStake(paths_.readBy(reader), comesLater);
  AccessPaths written = paths_.writtenBy(writer);
  // A store's other paths are those of other trips.
  if (llvm::isa<llvm::StoreInst>(writer) && known->second != paths_.readBy(reader))
    written.truncate(std::min<std::size_t>(written.size(), 1));
  // Unknown code is given the address of a number in order to set it.
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&writer);
      call != nullptr && hasUnseenBody(*call))
    for (const llvm::Use &argument : call->args())
      if (isAddressOfScalar(*argument, reader) && !call->onlyReadsMemory(argument.getOperandNo()))
        llvm::append_range(written, paths_.of(*argument));
  return llvm::any_of(written, [&](const AccessPath &write) {
    return llvm::any_of(known->second,
                        [&](const AccessPath &read) { return write.overlaps(read); });
  });
}

bool Evidence::isOnlyPossible(const llvm::Instruction &writer, const llvm::Instruction &reader,
                              bool comesLater) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&writer);
  return (call == nullptr || hasUnseenBody(*call) || examined_.contains(&reader)) &&
         !isInterrupted(reader) && !returnsTwice(writer) && !llvm::isa<llvm::FenceInst>(writer) &&
         unsupportedCause(writer).empty() && !isShown(writer, reader, comesLater);
}

} // namespace scevd
