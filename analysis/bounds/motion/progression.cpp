#include "analysis/bounds/motion/progression.h"

#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"

namespace scevd {
namespace {

std::optional<Progression> ofState(const Meaning &state, const Motion &motion, Lifter &lifter) {
  if (motion.moves.empty() || &state != motion.states.front())
    return std::nullopt;
  const Expr &next = motion.moves.front().next.front();
  if (!lifter.isFixed(next.replace(state.symbol, 1)) ||
      llvm::any_of(motion.moves, [&](const Motion::Move &move) { return move.next[0] != next; }))
    return std::nullopt;
  Progression found{state.symbol, motion.starts.front(), next, state.symbol.range(),
                    motion.premises};
  if (motion.gap.isOfNext) {
    found.earlier = found.start;
    found.start = next.replace(state.symbol, found.start);
  }
  return found;
}

/// `x << k` doubles when k grows by one, and `x >> k` halves.
std::optional<Progression> ofShift(const Meaning &value, const TestFacts &test,
                                   const Motion &motion) {
  auto *shift = llvm::dyn_cast_or_null<llvm::BinaryOperator>(value.value);
  if (shift == nullptr || !shift->isShift() || motion.gap.isOfNext || motion.gap.side)
    return std::nullopt;
  const bool isLeft = shift->getOpcode() == llvm::Instruction::Shl;
  const Sign sign = shift->getOpcode() == llvm::Instruction::AShr ? Sign::Signed : Sign::Unsigned;
  Progression found{.symbol = value.symbol, .premises = motion.premises};
  const Expr shifted =
      test.lifter.lift(*shift->getOperand(0), isLeft ? value.sign : sign, found.premises);
  const unsigned bits = test.lifter.bitsOf(*shift);
  const std::optional<Derived> amount =
      test.recurrences.closedForm(*shift->getOperand(1), Sign::Signed);
  // No type is too narrow to count up to a width.
  const std::optional<Line> line =
      amount ? asLine(reducedModulo(amount->value, 256), test.trip()) : std::nullopt;
  const auto isAmount = [&](const Expr &each) {
    return each.isConstant() && each.offset() >= 0 && each.offset() < bits;
  };
  if (!line || !isAmount(line->start) || !isAmount(line->step) || bits > 64 ||
      amount->premises.hasCondition() || !test.lifter.isFixed(shifted) ||
      (!isLeft && sign != value.sign) ||
      test.facts().with(bits - test.trip()).simplify(amount->value) !=
          line->start + line->step * test.trip())
    return std::nullopt;
  const auto power = [](const Expr &each) {
    return Expr(powerOfTwo(static_cast<std::int64_t>(each.offset())));
  };
  found.range = rangeOfType(bits, value.sign);
  if (isLeft) {
    found.start = test.facts().wrapped(shifted * power(line->start), bits, value.sign);
    found.next = Facts().wrapped(found.symbol * power(line->step), bits, value.sign);
  } else {
    found.start = floorOf(shifted, power(line->start));
    found.next = floorOf(found.symbol, power(line->step));
    found.premises.add({Premise::Kind::ShiftInRange, shift});
  }
  return found;
}

} // namespace

std::optional<Progression> progressionOf(const TestFacts &test, const Motion &motion) {
  const Expr &room = motion.gap.room;
  const Term *moving = llvm::find_if(room.terms(), [&](const Term &term) {
    return term.atom->symbol && !test.lifter.isFixed(Expr(term.atom));
  });
  if (moving == room.terms().end())
    return std::nullopt;
  const Expr rest = room - Expr(moving->atom) * moving->factor;
  if (!test.lifter.isFixed(rest))
    return std::nullopt;
  const Meaning &value = test.lifter.meaningOf(*moving->atom);
  std::optional<Progression> found = value.role == Role::State ? ofState(value, motion, test.lifter)
                                                               : ofShift(value, test, motion);
  if (found) {
    found->weight = moving->factor;
    found->rest = rest;
  }
  return found;
}

} // namespace scevd
