#include "analysis/work/vocabulary.h"

#include "analysis/ir/pieces.h"
#include "analysis/ir/tags.h"

namespace scevd {
namespace {

/// A guess from its users. Either reading is true, and the wrong one only adds wraps.
bool isReadAsSigned(const llvm::Value &value) {
  const auto *argument = llvm::dyn_cast<llvm::Argument>(&value);
  if (!value.getType()->isIntegerTy() || hasTag(value, Tag::Cell) ||
      (argument != nullptr && argument->hasZExtAttr()))
    return false;
  return llvm::none_of(value.users(),
                       [](const llvm::User *user) {
                         const auto *test = llvm::dyn_cast<llvm::ICmpInst>(user);
                         return (test != nullptr && test->isUnsigned()) ||
                                llvm::isa<llvm::ZExtInst>(user);
                       }) &&
         (!value.getType()->isIntegerTy(64) ||
          llvm::any_of(value.users(), [](const llvm::User *user) {
            const auto *test = llvm::dyn_cast<llvm::ICmpInst>(user);
            const auto *step = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(user);
            return (test != nullptr && test->isSigned()) ||
                   (step != nullptr && step->hasNoSignedWrap());
          }));
}

} // namespace

Name WorkVocabulary::nameOnEntry(const llvm::Value &value) const {
  const llvm::Value *written = copy_.writtenOf(value);
  std::optional<Name> name = nameOfAdded(value);
  if (!name && written != nullptr &&
      (llvm::isa<llvm::Argument, llvm::LoadInst>(written) || pieceOf(*written)))
    name = origin_.nameOnEntry(*written);
  return name.value_or(Name{.sign = isReadAsSigned(value) ? Sign::Signed : Sign::Unsigned});
}

std::vector<Name> WorkVocabulary::namesOnEntry(const llvm::Value &value,
                                               const llvm::Loop *loop) const {
  std::vector<Name> names = loop != nullptr && !nameOfAdded(value) ? own_->namesOnEntry(value, loop)
                                                                   : std::vector<Name>();
  const llvm::Value *written = copy_.writtenOf(value);
  const bool isPiece = written != nullptr && pieceOf(*written);
  if (names.empty() &&
      (isPiece ||
       llvm::isa<llvm::Argument, llvm::LoadInst, llvm::CallBase, llvm::PHINode>(value))) {
    const unsigned number = numbers_.try_emplace(&value, numbers_.size()).first->second;
    names = {{.text = "#" + std::to_string(number), .sign = nameOnEntry(value).sign}};
  }
  for (Name &name : names)
    name.isPiece = isPiece;
  return names;
}

std::string WorkVocabulary::describe(const llvm::Value &value) const {
  const std::optional<Name> name = nameOfAdded(value);
  if (!name)
    return own_->describe(value);
  return name->text.empty() ? "what a callee reads" : name->text;
}

std::string WorkVocabulary::describeMemory(const llvm::LoadInst &load) const {
  return nameOfAdded(load) ? describe(load) : own_->describeMemory(load);
}

/// In the library's source, a trip is an entry into the body, as it is in the user's.
const llvm::BasicBlock &WorkVocabulary::bodyOf(const llvm::Loop &loop) const {
  const llvm::BasicBlock *header = loop.getHeader();
  if (origin_.countsUnlistedLoops() && loop.isLoopExiting(header) &&
      llvm::isa<llvm::BranchInst>(header->getTerminator()))
    for (const llvm::BasicBlock *next : llvm::successors(header))
      if (loop.contains(next) && next != header && next->getSinglePredecessor() == header)
        return *next;
  return own_->bodyOf(loop);
}

} // namespace scevd
