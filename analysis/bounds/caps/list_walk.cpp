// A walk along a list, by pointer or by index. Only a hopeful copy counts it.
//
// `length(p, next)` is the number of different nodes that are reached from p by `next`. If every
// trip goes on by that link, and no node comes again, no more trips than that go round. A test for
// the list's end passes once for each node, or once less if it looks a link ahead.

#include "analysis/bounds/caps/caps.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

namespace scevd {
namespace {

using Chain = llvm::SmallVector<llvm::Instruction *, 4>;

llvm::Value *uncast(llvm::Value *value) {
  while (llvm::isa<llvm::SExtInst, llvm::ZExtInst, llvm::TruncInst>(value))
    value = llvm::cast<llvm::CastInst>(value)->getOperand(0);
  return value;
}

/// An array's address may be worked out anew on each trip.
bool isFixed(const llvm::Value &value, const llvm::Loop &loop) {
  const auto *step = llvm::dyn_cast<llvm::GetElementPtrInst>(&value);
  return loop.isLoopInvariant(&value) ||
         (step != nullptr &&
          llvm::all_of(step->operand_values(), [&](auto *each) { return isFixed(*each, loop); }));
}

/// The loads and steps from the value back to the node, each of which takes only the next from the
/// loop. Nothing if it is computed in any other way.
std::optional<Chain> chainTo(llvm::Value *value, const llvm::PHINode &node,
                             const llvm::Loop &loop) {
  constexpr std::size_t longest = 8;
  Chain chain;
  for (value = uncast(value); value != &node; value = uncast(value)) {
    if (!llvm::isa<llvm::LoadInst, llvm::GetElementPtrInst>(value) || chain.size() == longest)
      return std::nullopt;
    auto &step = *chain.emplace_back(llvm::cast<llvm::Instruction>(value));
    const auto moves = [&](const llvm::Value *operand) { return !isFixed(*operand, loop); };
    if (step.isVolatile() || step.isAtomic() || llvm::count_if(step.operand_values(), moves) != 1)
      return std::nullopt;
    value = *llvm::find_if(step.operand_values(), moves);
  }
  return chain;
}

bool areAlike(const Chain &one, const Chain &other, const llvm::Loop &loop) {
  return std::ranges::equal(
      one, other, [&](const llvm::Instruction *a, const llvm::Instruction *b) {
        return a->isSameOperationAs(b, llvm::Instruction::CompareIgnoringAlignment) &&
               std::ranges::equal(a->operand_values(), b->operand_values(), [&](auto *x, auto *y) {
                 return x == y || (!loop.isLoopInvariant(x) && !loop.isLoopInvariant(y));
               });
      });
}

struct ListWalk {
  llvm::PHINode *node = nullptr;
  /// How each trip gets to the next node.
  Chain link;
  /// Whether `node` is the address of a pointer to the node, as in `p = &(*p)->next`.
  bool isIndirect = false;
  Expr length;
  Premises premises;
};

/// What the phi may become, by the paths through a trip.
llvm::SmallVector<llvm::Value *> updatesOf(llvm::PHINode &node, const llvm::Loop &loop) {
  llvm::SmallVector<llvm::Value *> updates;
  llvm::SmallSetVector<llvm::Value *, 4> reached;
  reached.insert(node.getIncomingValueForBlock(loop.getLoopLatch()));
  for (std::size_t next = 0; next < reached.size(); ++next) {
    auto *join = llvm::dyn_cast<llvm::PHINode>(reached[next]);
    if (join != nullptr && loop.contains(join) && join->getParent() != loop.getHeader())
      reached.insert_range(join->incoming_values());
    else
      updates.push_back(reached[next]);
  }
  return updates;
}

/// Whether nothing shows that the links change.
bool hopeForLinks(const Chain &chain, const LoopFacts &given, Premises &premises) {
  WorkingCopy &copy = given.lifter.copy();
  for (llvm::Instruction *step : chain)
    if (const auto *load = llvm::dyn_cast<llvm::LoadInst>(step))
      for (const llvm::Instruction *writer : copy.analyses().writers()) {
        if (!given.loop.contains(writer) || !copy.mayChange(*writer, *load))
          continue;
        if (!copy.hopes(*writer, *load))
          return false;
        if (premises.size() <= mostDoubts)
          premises.add({.kind = Premise::Kind::Unchanged, .subject = writer, .reader = load});
      }
  return true;
}

std::optional<std::string> nameOf(const ListWalk &walk, const LoopFacts &given) {
  const Vocabulary &words = given.lifter.words();
  llvm::Value &start = *walk.node->getIncomingValueForBlock(given.loop.getLoopPreheader());
  const std::vector<Name> names = words.namesOnEntry(start, &given.loop);
  std::string first = !names.empty() ? names.front().text : words.describe(*walk.node);
  if (names.empty() && !words.isWrittenOut(*walk.node))
    return std::nullopt;
  if (llvm::StringRef pointer = first; pointer.consume_front("(uintptr_t)"))
    first = pointer.str();
  std::string members;
  for (const llvm::Instruction *step : llvm::reverse(walk.link))
    if (walk.isIndirect ? step == walk.link.front() : llvm::isa<llvm::LoadInst>(step)) {
      const std::string member = words.shortNameOf(*step);
      if (member.empty())
        return std::nullopt;
      members += (members.empty() ? "" : "->") + member;
    }
  return "length(" + std::string(walk.isIndirect ? "*" : "") + first + ", " + members + ")";
}

std::optional<ListWalk> walkOf(llvm::PHINode &node, const LoopFacts &given) {
  ListWalk walk{&node};
  for (llvm::Value *update : updatesOf(node, given.loop)) {
    const std::optional<Chain> chain = chainTo(update, node, given.loop);
    if (!chain || llvm::none_of(*chain, llvm::IsaPred<llvm::LoadInst>) ||
        (!walk.link.empty() && !areAlike(walk.link, *chain, given.loop)))
      return std::nullopt;
    if (walk.link.empty())
      walk.premises.add({Premise::Kind::Acyclic, chain->front(), {}, "is a cycle"});
    if (!hopeForLinks(*chain, given, walk.premises))
      return std::nullopt;
    walk.link = *chain;
  }
  if (walk.link.empty())
    return std::nullopt;
  walk.isIndirect = !llvm::isa<llvm::LoadInst>(walk.link.front());
  const std::optional<std::string> name = nameOf(walk, given);
  if (!name || (walk.isIndirect && !llvm::isa<llvm::LoadInst>(walk.link.back())))
    return std::nullopt;
  walk.length = given.lifter.listLength(
      *name, *node.getIncomingValueForBlock(given.loop.getLoopPreheader()), *walk.link.front());
  return walk;
}

std::vector<ListWalk> walksOf(const LoopFacts &given) {
  std::vector<ListWalk> walks;
  if (given.lifter.copy().isHopeful() && given.loop.getLoopLatch() != nullptr &&
      given.loop.getLoopPreheader() != nullptr)
    for (llvm::PHINode &phi : given.loop.getHeader()->phis())
      if (std::optional<ListWalk> walk =
              phi.getType()->isIntOrPtrTy() ? walkOf(phi, given) : std::nullopt)
        walks.push_back(std::move(*walk));
  return walks;
}

/// Whether it goes on just while its left side is a node: not null, and for an index not a mark.
bool staysOnNodes(const Comparison &stay) {
  const auto *mark = llvm::dyn_cast<llvm::ConstantInt>(stay.right);
  if (mark == nullptr)
    return stay.predicate == llvm::CmpInst::ICMP_NE &&
           llvm::isa<llvm::ConstantPointerNull>(stay.right);
  return (stay.predicate == llvm::CmpInst::ICMP_NE &&
          (mark->isZero() || mark->isNegative() || mark->getValue().isMask())) ||
         (stay.predicate == llvm::CmpInst::ICMP_SGE && mark->isZero()) ||
         (stay.predicate == llvm::CmpInst::ICMP_SGT && (mark->isZero() || mark->isMinusOne()));
}

} // namespace

std::vector<Cap> capsByListEnd(const LoopFacts &given) {
  std::vector<Cap> caps;
  const llvm::DominatorTree &tree = given.lifter.copy().analyses().dominators;
  for (const ListWalk &walk : walksOf(given)) {
    // The trip after the last node gets no further than a read of its node.
    const auto reachesLast = [node = walk.node, isIndirect = walk.isIndirect, &tree,
                              &loop = given.loop](const llvm::BasicBlock &block) {
      return llvm::none_of(loop.blocks(), [&](llvm::BasicBlock *earlier) {
        return tree.dominates(earlier, &block) &&
               llvm::any_of(*earlier, [&](llvm::Instruction &each) {
                 const auto chain =
                     llvm::isa<llvm::LoadInst>(each) ? chainTo(&each, *node, loop) : std::nullopt;
                 return chain && llvm::count_if(*chain, llvm::IsaPred<llvm::LoadInst>) >
                                     (isIndirect ? 1 : 0);
               });
      });
    };
    caps.push_back({walk.length, walk.premises, reachesLast});
  }
  return caps;
}

std::optional<Limit> limitByListEnd(const TestFacts &test) {
  if (!test.test.everyTrip)
    return std::nullopt;
  Comparison stay = *test.test.stay;
  if (test.loop.isLoopInvariant(stay.left))
    stay = {llvm::CmpInst::getSwappedPredicate(stay.predicate), stay.right, stay.left};
  for (const ListWalk &walk : walksOf({test.loop, test.lifter, test.recurrences})) {
    llvm::Value *next = walk.node->getIncomingValueForBlock(test.loop.getLoopLatch());
    const std::optional<Chain> tested =
        uncast(stay.left) == uncast(next) ? walk.link : chainTo(stay.left, *walk.node, test.loop);
    if (!tested || !test.loop.isLoopInvariant(stay.right))
      continue;
    const bool isOfNode = tested->size() == (walk.isIndirect ? 1 : 0);
    const bool isOfNext = !walk.isIndirect && areAlike(*tested, walk.link, test.loop);
    const bool closesRing =
        isOfNext && stay.predicate == llvm::CmpInst::ICMP_NE &&
        stay.right == walk.node->getIncomingValueForBlock(test.loop.getLoopPreheader());
    if ((!isOfNode && !isOfNext) ||
        (!staysOnNodes(stay) && stay.predicate != llvm::CmpInst::ICMP_NE))
      continue;
    Premises premises = walk.premises;
    if (closesRing) {
      premises = premises.without(Premise::Kind::Acyclic);
      premises.add(
          {Premise::Kind::Acyclic, walk.link.front(), {}, "does not come back to its start"});
    }
    if (isOfNext) // The first node is read.
      test.lifter.facts().add(walk.length - 1);
    return Limit{staysOnNodes(stay) || closesRing ? Limit::Kind::Exactly : Limit::Kind::AtMost,
                 walk.length - (isOfNext && (staysOnNodes(stay) || closesRing) ? 1 : 0), premises};
  }
  return std::nullopt;
}

} // namespace scevd
