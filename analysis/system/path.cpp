// The branches of a path.

#include "analysis/system/path.h"

#include "analysis/ir/working_copy.h"

#include <cassert>

namespace scevd {
namespace {

/// Whether it compares fresh data, as `c != ','` does. Which side the data lies on matters only
/// for a wide value against 0, where it may be a step's direction.
bool isOneCaseOfData(const Expr &difference) {
  constexpr std::int64_t bytesApart = 512;
  const Interval range = difference.range();
  return llvm::any_of(
             difference.terms(),
             [](const Term &term) { return term.atom->symbol->id >= System::firstLocal; }) &&
         (range.hi - range.lo < bytesApart ||
          (difference.offset() != 0 && difference.terms().size() == 1));
}

} // namespace

std::size_t Choices::choose(std::size_t count) {
  assert(count > 0 && "there is nothing to choose from");
  if (count == 1)
    return 0;
  if (used_ == made_.size())
    made_.emplace_back(0, count);
  // A path repeats the last one's choices, unless the budget ran out. Then it is thrown away.
  return std::min(made_[used_++].first, count - 1);
}

bool Choices::advance() {
  used_ = 0;
  while (!made_.empty() && ++made_.back().first == made_.back().second)
    made_.pop_back();
  return !made_.empty();
}

SystemPath::SystemPath(const Setting &setting, Choices &choices, llvm::BasicBlock &last,
                       llvm::BasicBlock &header)
    : setting_(setting), analyses_(setting.copy.analyses()), choices_(choices) {
  walk(last, header, nullptr);
  assumePending();
}

/// Notes the branches taken on the way to an edge, back to `until`, or else to the nearest place.
void SystemPath::walk(llvm::BasicBlock &from, llvm::BasicBlock &to, const llvm::BasicBlock *until) {
  const llvm::DomTreeNode *node = analyses_.dominators[&from];
  bool splits = false;
  edges_.emplace_back(&from, &to);
  for (; node->getBlock() != until && node->getIDom() != nullptr; node = node->getIDom()) {
    llvm::BasicBlock &block = *node->getBlock();
    blocks_.insert(&block);
    if (const llvm::BasicBlock *before = block.getUniquePredecessor())
      edges_.emplace_back(before, &block);
    if (analyses_.loops.isLoopHeader(&block)) {
      if (const auto place = setting_.system.placeOf(*analyses_.loops.getLoopFor(&block))) {
        assert(until == nullptr && "a join behind a place is split before any value is read");
        source_ = *place;
        break;
      }
    } else if (block.getUniquePredecessor() == nullptr && mustSplitAt(block)) {
      splits = true;
      break;
    }
  }
  llvm::BasicBlock &stop = *node->getBlock();
  if (splits)
    walk(*wayInto(stop), stop, until);
  llvm::append_range(pending_, guardsOfEdge(from, to, analyses_.dominators, &stop));
}

/// Whether the ways into a join start from different places, or only some tests lead to it.
bool SystemPath::mustSplitAt(llvm::BasicBlock &join) const {
  const std::vector<llvm::BasicBlock *> &before = setting_.slice.blocksBefore(join);
  const auto isPlace = [&](const llvm::BasicBlock *block) {
    return analyses_.loops.isLoopHeader(block) &&
           setting_.system.placeOf(*analyses_.loops.getLoopFor(block));
  };
  if (llvm::any_of(llvm::drop_begin(before), isPlace))
    return true;
  constexpr std::size_t largestCondition = 8;
  const auto mayLeave = [&](const llvm::BasicBlock *block) {
    return llvm::any_of(llvm::successors(block), [&](const llvm::BasicBlock *next) {
      return next != &join && !llvm::is_contained(llvm::drop_begin(before), next);
    });
  };
  const auto isTracked = [&](llvm::BasicBlock *block) {
    llvm::Instruction &branch = *block->getTerminator();
    return branch.getNumSuccessors() > 1 && setting_.slice.bearsOn(*branch.getOperand(0));
  };
  return setting_.precision == Precision::Tests && before.size() <= largestCondition &&
         llvm::any_of(before, mayLeave) && llvm::any_of(before, isTracked);
}

llvm::BasicBlock *SystemPath::wayInto(llvm::BasicBlock &join) {
  if (llvm::BasicBlock *known = waysInto_.lookup(&join))
    return known;
  llvm::SmallSetVector<llvm::BasicBlock *, 4> ways;
  for (llvm::BasicBlock *from : llvm::predecessors(&join))
    if (analyses_.dominators.isReachableFromEntry(from))
      ways.insert(from);
  return waysInto_[&join] = ways[choices_.choose(ways.size())];
}

void SystemPath::assumePending() {
  while (!pending_.empty())
    for (const Comparison &guard : std::exchange(pending_, {}))
      if (guard.left->getType()->isIntOrPtrTy() &&
          (setting_.slice.bearsOn(*guard.left) || setting_.slice.bearsOn(*guard.right)))
        assume(guard);
}

void SystemPath::assume(const Comparison &comparison) {
  using llvm::ICmpInst;
  const ICmpInst::Predicate predicate = comparison.predicate;
  if (const llvm::Value *load = setting_.copy.memory().restsOnTypes.lookup(comparison.condition))
    setting_.system.restsOnTypes = load;
  Sign sign = ICmpInst::isSigned(predicate) ? Sign::Signed : Sign::Unsigned;
  if (ICmpInst::isEquality(predicate))
    sign = evaluate(*comparison.left).sign.value_or(signOf(*comparison.left));
  const Expr left = read(*comparison.left, sign);
  const Expr lead = left - read(*comparison.right, sign);
  const std::int64_t gap = ICmpInst::isStrictPredicate(predicate) ? 1 : 0;
  if (predicate == ICmpInst::ICMP_EQ)
    guards_.insert(guards_.end(), {lead, -lead});
  else if (predicate != ICmpInst::ICMP_NE)
    guards_.push_back((ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate) ? -lead : lead) -
                      gap);
  else if (lead.least() >= 0 || lead.range().hi <= 0)
    guards_.push_back((lead.least() >= 0 ? lead : -lead) - 1);
  else if (setting_.precision == Precision::Tests && !isOneCaseOfData(lead))
    chooseCase({{lead - 1}, {-lead - 1}});
  else
    unequal_.push_back(lead);
}

/// Takes one of the truth values, and assumes it.
bool SystemPath::decide(llvm::Value &condition) {
  const bool truth = choices_.choose(2) == 0;
  if (auto *test = llvm::dyn_cast<llvm::ICmpInst>(&condition)) {
    assume({truth ? test->getPredicate() : test->getInversePredicate(), test->getOperand(0),
            test->getOperand(1), test});
  } else {
    const Expr value = read(condition, Sign::Unsigned);
    guards_.push_back(truth ? value - 1 : -value);
  }
  return truth;
}

/// Takes one of the cases that the guards allow. They must cover all. If there is none, the path
/// cannot be taken.
std::optional<std::size_t> SystemPath::chooseCase(llvm::ArrayRef<std::vector<Expr>> cases) {
  llvm::SmallVector<std::size_t> open;
  for (const auto [index, constraints] : llvm::enumerate(cases)) {
    std::vector<Expr> all = constraints;
    llvm::append_range(all, guards_);
    if (!Polyhedron(all, Polyhedron::Types::All, setting_.budget).isEmpty())
      open.push_back(index);
  }
  if (open.empty() || setting_.budget.isSpent()) {
    guards_.emplace_back(-1);
    return std::nullopt;
  }
  const std::size_t chosen = open[choices_.choose(open.size())];
  llvm::append_range(guards_, cases[chosen]);
  return chosen;
}

Expr SystemPath::endOf(const Scan &scan) {
  const Expr start = read(*scan.base, Sign::Unsigned) + scan.offset +
                     (scan.index != nullptr ? read(*scan.index, scan.indexSign) : 0);
  Expr end = anyIn(rangeOfType(bitsOf(*scan.base), Sign::Unsigned));
  guards_.push_back(end - start);
  return end;
}

/// By the branches that a 0 would not take, or else by what the guards say of its value.
bool SystemPath::isNonZero(const Scan::Read &byte) {
  if (llvm::any_of(edges_, [&](const auto &edge) {
        return byte.isNonZeroAt(*edge.first, *edge.second, analyses_.dominators);
      }))
    return true;
  const auto known = residues_.find(byte.load);
  if (known == residues_.end())
    return false;
  const Expr &value = known->second.value;
  return llvm::is_contained(unequal_, value) ||
         Polyhedron(guards_, Polyhedron::Types::Narrow, setting_.budget).proves(value - 1);
}

std::vector<Expr> SystemPath::nonZeroBytesOf(const Scan &scan) {
  std::vector<Expr> addresses;
  std::map<Expr, llvm::LoadInst *, ExprOrder> readAt;
  // Following an address may add to the edges, so the last reads go first.
  for (const Scan::Read &byte : llvm::reverse(scan.reads)) {
    assumePending();
    if (!blocks_.contains(byte.load->getParent()) &&
        !(residues_.contains(byte.load) && isOnPath(*byte.load)))
      continue;
    const Expr address = read(*byte.load->getPointerOperand(), Sign::Unsigned);
    if (const auto [same, isNew] = readAt.try_emplace(address, byte.load); !isNew)
      assume({llvm::CmpInst::ICMP_EQ, same->second, byte.load});
    if (isNonZero(byte) && !llvm::is_contained(addresses, address))
      addresses.push_back(address);
  }
  return addresses;
}

std::vector<Expr> SystemPath::takeGuards() {
  assumePending();
  const Polyhedron known(guards_, Polyhedron::Types::Narrow, setting_.budget);
  for (const Expr &lead : unequal_)
    for (const Expr &side : {lead, -lead})
      if (known.proves(side))
        guards_.push_back(side - 1);
  std::vector<Expr> guards;
  for (const Expr &guard : guards_)
    if (guard.least() < 0 && !llvm::is_contained(guards, guard))
      guards.push_back(guard);
  return guards;
}

} // namespace scevd
