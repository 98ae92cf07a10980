// A pointer that the library's searches move on in a string that nothing changes.
//
// Call a pointer within s if it lies from s to its final 0. From there these are within s too: the
// pointer plus what strspn, strcspn or strlen gives for it, what strchr and the like find, and the
// next byte if its own is not 0. If each trip that goes round moves the pointer so, and by at least
// one byte, no more than strlen(s) trips go round.

#include "analysis/bounds/caps/caps.h"
#include "analysis/ir/strings.h"
#include "analysis/ir/trust.h"
#include "analysis/ir/word_list.h"

#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

using namespace llvm::PatternMatch;

/// How a pointer lies to the one at the start of the trip. A later one says more.
enum class Advance : std::uint8_t { Unknown, Within, Beyond };

/// Null unless it is a call of one of them.
llvm::CallBase *asCallOf(llvm::Value &value, llvm::StringRef names) {
  auto *call = llvm::dyn_cast<llvm::CallBase>(&value);
  return call != nullptr && call->arg_size() > 0 && trustIn(*call) == Trust::Library &&
                 isListed(call->getCalledFunction()->getName(), names)
             ? call
             : nullptr;
}

class Search {
public:
  Search(const llvm::PHINode &start, const llvm::Loop &loop, const llvm::DominatorTree &tree)
      : start_(start), loop_(loop), tree_(tree) {}

  /// A phi that rests on itself keeps what its other values have, by induction.
  Advance ofPhi(const llvm::PHINode &phi, const std::vector<Comparison> &later) {
    if (!open_.insert(&phi).second)
      return Advance::Beyond;
    Advance least = Advance::Beyond;
    for (const auto [value, from] : llvm::zip(phi.incoming_values(), phi.blocks()))
      if (loop_.contains(from)) {
        std::vector<Comparison> known =
            guardsOfEdge(*from, *phi.getParent(), tree_, loop_.getHeader());
        // A later test of a value from before the phi is about the very value that it took.
        llvm::copy_if(later, std::back_inserter(known), [&](const Comparison &each) {
          const auto *tested = llvm::dyn_cast<llvm::Instruction>(each.left);
          return tested != nullptr && tree_.properlyDominates(tested->getParent(), phi.getParent());
        });
        least = std::min(least, of(*value, known));
      }
    open_.erase(&phi);
    return least;
  }

  bool usesLibrary = false;

private:
  static constexpr unsigned mostSteps = 64;

  Advance of(llvm::Value &pointer, const std::vector<Comparison> &known) {
    const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&pointer);
    if (&pointer == &start_)
      return Advance::Within;
    if (instruction == nullptr || !loop_.contains(instruction) || ++steps_ > mostSteps)
      return Advance::Unknown;
    if (const auto *phi = llvm::dyn_cast<llvm::PHINode>(&pointer))
      return phi->getParent() != loop_.getHeader() ? ofPhi(*phi, known) : Advance::Unknown;
    if (llvm::CallBase *call = asCallOf(pointer, "strchr strrchr strpbrk strstr strchrnul")) {
      usesLibrary = true;
      return isNonZero(known, m_Specific(call)) || asCallOf(pointer, "strchrnul") != nullptr
                 ? of(*call->getArgOperand(0), known)
                 : Advance::Unknown;
    }
    llvm::Value *base = nullptr;
    llvm::Value *offset = nullptr;
    if (!match(&pointer, m_PtrAdd(m_Value(base), m_Value(offset))))
      return Advance::Unknown;
    const Advance before = of(*base, known);
    if (before == Advance::Unknown)
      return before;
    if (match(offset, m_One()))
      return holdsCharacter(*base, known) ? Advance::Beyond : Advance::Unknown;
    const llvm::CallBase *span = asCallOf(*offset, "strspn strcspn strlen");
    if (span == nullptr || span->getArgOperand(0) != base)
      return Advance::Unknown;
    usesLibrary = true;
    return isNonZero(known, m_Specific(span)) ? Advance::Beyond : before;
  }

  /// Whether a test that has passed would fail for 0.
  static bool isNonZero(const std::vector<Comparison> &known, const auto &pattern) {
    return llvm::any_of(known, [&](const Comparison &each) {
      const auto *number = llvm::dyn_cast<llvm::ConstantInt>(each.right);
      if (!match(each.left, pattern))
        return false;
      return number != nullptr
                 ? !llvm::ICmpInst::compare(llvm::APInt::getZero(number->getBitWidth()),
                                            number->getValue(), each.predicate)
                 : each.predicate == llvm::CmpInst::ICMP_NE && match(each.right, m_Zero());
    });
  }

  static bool holdsCharacter(llvm::Value &pointer, const std::vector<Comparison> &known) {
    const llvm::CallBase *search = asCallOf(pointer, "strchr strrchr");
    const llvm::APInt *sought = nullptr;
    return asCallOf(pointer, "strpbrk") != nullptr ||
           (search != nullptr && search->arg_size() == 2 &&
            match(search->getArgOperand(1), m_APInt(sought)) && sought->countr_zero() < CHAR_BIT) ||
           llvm::any_of(pointer.users(), [&](const llvm::User *user) {
             const auto *byte = llvm::dyn_cast<llvm::LoadInst>(user);
             return byte != nullptr && byte->isSimple() && byte->getType()->isIntegerTy(CHAR_BIT) &&
                    isNonZero(known, m_ZExtOrSExtOrSelf(m_Specific(byte)));
           });
  }

  const llvm::PHINode &start_;
  const llvm::Loop &loop_;
  const llvm::DominatorTree &tree_;
  llvm::SmallPtrSet<const llvm::PHINode *, 4> open_;
  unsigned steps_ = 0;
};

} // namespace

std::vector<Cap> capsByStringSearch(const LoopFacts &given) {
  std::vector<Cap> caps;
  Analyses &analyses = given.lifter.copy().analyses();
  const llvm::BasicBlock *before = given.loop.getLoopPreheader();
  for (llvm::PHINode &phi : given.loop.getHeader()->phis()) {
    Search search(phi, given.loop, analyses.dominators);
    if (before == nullptr || !phi.getType()->isPointerTy() ||
        search.ofPhi(phi, {}) != Advance::Beyond || !search.usesLibrary)
      continue;
    llvm::Value &start = *phi.getIncomingValueForBlock(before);
    if (!writersOfObject(start, {&given.loop}, analyses).empty())
      continue;
    Premises premises;
    if (const std::optional<Expr> length =
            given.lifter.stringLength(given.lifter.lift(start, Sign::Unsigned, premises)))
      caps.push_back({*length, premises.without(Premise::Kind::InBounds),
                      [](const llvm::BasicBlock &) { return true; }});
  }
  return caps;
}

} // namespace scevd
