#include "analysis/input/source/facts/marking.h"

#include "analysis/ir/declared.h"
#include "analysis/library/cells.h"
#include "analysis/program/world.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

void mark(llvm::Instruction &before, llvm::Value &value, const FactMark &fact) {
  ModelBuilder builder(before);
  llvm::CallInst &marker = *builder.marker("scevd.fact", *builder.getVoidTy(), &value);
  if (value.getType()->isPointerTy())
    marker.addParamAttr(
        0, llvm::Attribute::getWithCaptureInfo(marker.getContext(), llvm::CaptureInfo::none()));
  setFactMark(marker, fact);
}

void markAnnotation(const FactBook &book, llvm::CallBase &call) {
  llvm::StringRef text;
  if (!llvm::getConstantStringInfo(call.getArgOperand(1), text) ||
      !text.consume_front(annotationPrefix))
    return;
  llvm::SmallVector<llvm::StringRef, 3> words;
  text.split(words, ' ');
  if (words.size() != 3)
    return;
  const FactMark fact{book.entryOf(std::stoul(words[0].str())).fact, words[0].str(),
                      words[1] == "signed", std::stoull(words[2].str())};
  llvm::Value *value = call.getArgOperand(0);
  auto *address = fact.bytes > 0 ? llvm::dyn_cast<llvm::PtrToIntOperator>(value) : nullptr;
  // Its address must not keep a plain local in memory.
  const auto *local =
      address != nullptr ? llvm::dyn_cast<llvm::AllocaInst>(address->getPointerOperand()) : nullptr;
  const bool isPlain = local != nullptr && local->getAllocatedType()->isIntOrPtrTy() &&
                       llvm::all_of(local->users(), [&](const llvm::User *user) {
                         return user == address ||
                                llvm::isa<llvm::LoadInst, llvm::LifetimeIntrinsic>(user) ||
                                llvm::getLoadStorePointerOperand(user) == local;
                       });
  if (!isPlain)
    mark(call, address != nullptr ? *address->getPointerOperand() : *value, fact);
  call.eraseFromParent();
  if (auto *cast = llvm::dyn_cast<llvm::PtrToIntInst>(value); cast != nullptr && cast->use_empty())
    cast->eraseFromParent();
}

} // namespace

void markFacts(const FactBook &book, llvm::Module &module, bool foreign) {
  for (llvm::Function &function : module) {
    if (function.getIntrinsicID() == llvm::Intrinsic::annotation && !book.injections.empty())
      for (llvm::CallBase *call : directCallsOf(function))
        markAnnotation(book, *call);
    if (!foreign || !function.getName().contains("__CPROVER_assume") ||
        !function.getReturnType()->isVoidTy())
      continue;
    for (llvm::User *user : llvm::to_vector(function.users()))
      if (auto *call = llvm::dyn_cast<llvm::CallInst>(user);
          call != nullptr && call->getCalledOperand() == &function && call->arg_size() == 1 &&
          call->getArgOperand(0)->getType()->isIntegerTy()) {
        mark(*call, *call->getArgOperand(0),
             {{FactKind::Assume, "__CPROVER_assume(…)", "", "annotation"}});
        call->eraseFromParent();
      }
  }
}

// An injection's index runs through the file, so it must not stay in a unit's text.
void tieFacts(llvm::ArrayRef<LocatedLoop> loops, llvm::Function &function) {
  constexpr unsigned widest = 64;
  std::multimap<std::string, llvm::CallBase *> marks;
  for (llvm::CallBase *call : factMarksIn(function)) {
    FactMark fact = factMarkOf(*call).value();
    marks.emplace(std::exchange(fact.loop, ""), call);
    setFactMark(*call, fact);
  }
  for (const auto [position, loop] : llvm::enumerate(loops)) {
    if (loop.notes.state != SourceLoop::State::Natural || loop.written->facts.empty())
      continue;
    const std::string name = std::to_string(position);
    nameLoop(*llvm::cast<llvm::BasicBlock>(loop.header), name);
    for (const auto &[fact, injection] : loop.written->facts) {
      if (llvm::APInt number; fact.constant &&
                              !llvm::StringRef(*fact.constant).getAsInteger(10, number) &&
                              number.getActiveBits() <= widest)
        mark(*function.getEntryBlock().getTerminator(),
             *llvm::ConstantInt::get(function.getContext(), number.zextOrTrunc(widest)),
             {fact, name});
      for (const auto &[_, call] :
           llvm::make_range(marks.equal_range(injection ? std::to_string(*injection) : "none"))) {
        FactMark own = factMarkOf(*call).value();
        own.loop = name;
        setFactMark(*call, own);
      }
    }
  }
}

} // namespace scevd
