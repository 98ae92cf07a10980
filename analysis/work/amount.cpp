#include "analysis/work/amount.h"

#include "analysis/formula/monotone.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"

#include <llvm/ADT/STLExtras.h>

namespace scevd {
namespace {

constexpr std::size_t mostDoubts = 4;
constexpr std::size_t mostCauses = 3;
constexpr std::size_t mostUnseen = 64;
constexpr std::size_t longestChain = 8;

template <class T, class Key>
void addNew(std::vector<T> &list, const std::vector<T> &more, Key key,
            std::size_t most = SIZE_MAX) {
  for (const T &each : more)
    if (list.size() < most && std::ranges::count(list, std::invoke(key, each), key) == 0)
      list.push_back(each);
}

} // namespace

void Grounds::add(const Grounds &other) {
  addNew(assumptions, other.assumptions, &Assumption::code);
  for (const Condition &condition : other.conditions) {
    const auto alike = llvm::find_if(conditions, [&](const Condition &each) {
      return each.holds.differsByConstant(condition.holds);
    });
    if (alike == conditions.end())
      conditions.push_back(condition);
    else if (condition.holds.offset() < alike->holds.offset())
      *alike = condition;
  }
  addNew(doubts, other.doubts, &Doubt::text, mostDoubts);
  if (doubts.size() == mostDoubts)
    doubts.back() = {.code = doubts.back().code,
                     .text = "something else changes what it reads, or a list is a cycle"};
  addNew(causes, other.causes, &Cause::text, mostCauses);
  addNew(unseen, other.unseen, &UnseenCall::name, mostUnseen);
}

void Grounds::assume(Code code, std::string text, std::optional<Range> range) {
  addNew(assumptions, {{code, std::move(text), range}}, &Assumption::code);
}

void Grounds::moveTo(const std::optional<Range> &range) {
  const auto move = [&](auto &list) {
    for (auto &each : list)
      each.range = range;
  };
  move(assumptions);
  move(conditions);
  move(doubts);
  move(causes);
  move(unseen);
}

Grounds Grounds::behindCall(const std::string &callee, const std::optional<Range> &call) const {
  Grounds seen{assumptions, {}, doubts, causes, unseen};
  seen.moveTo(call);
  for (Cause &each : seen.causes) {
    each.chain.insert(each.chain.begin(), callee);
    if (each.chain.size() > longestChain) {
      each.chain.erase(each.chain.begin() + (longestChain / 2));
      ++each.omitted;
    }
  }
  return seen;
}

Amount operator+(Amount left, const Amount &right) {
  left.value = left.value + right.value;
  left.isExact = left.isExact && right.isExact;
  left.grounds.add(right.grounds);
  return left;
}

Amount operator*(Amount left, const Amount &right) {
  if (right.value.is(0) || left.value.is(0)) // No more is needed than that one is 0.
    return right.value.is(0) ? right : left;
  left.value = left.value * right.value;
  left.isExact = left.isExact && right.isExact;
  left.grounds.add(right.grounds);
  return left;
}

Expr atLeastZero(const Expr &value) { return isNonNegative(value) ? value : maxOf(value, 0); }

// What both have is taken out of the max. If the rest is long, the two are added.
Expr greaterOf(const Expr &one, const Expr &other) {
  constexpr unsigned largestInMax = 14;
  if (one == other || other.is(0) || one.is(0))
    return one.is(0) ? other : one;
  Expr common = std::min(one.offset(), other.offset());
  for (const auto &[factor, atom] : one.terms())
    if (const Int both = std::min(factor, other.factorOf(*atom)); both > 0)
      common = common + Expr(atom) * both;
  const Expr left = one - common;
  const Expr right = other - common;
  if (isNonNegative(left - right) || isNonNegative(right - left))
    return isNonNegative(left - right) ? one : other;
  if (left.size() + right.size() <= largestInMax)
    return common + Facts().simplify(maxOf(left, right));
  return common + atLeastZero(left) + atLeastZero(right);
}

} // namespace scevd
