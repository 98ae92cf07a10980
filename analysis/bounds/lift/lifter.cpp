#include "analysis/bounds/lift/lifter.h"

#include "analysis/formula/text.h"
#include "analysis/ir/exit_tests.h"
#include "analysis/model/answer.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

/// A larger expression is not read by anyone; the value keeps its own name instead.
constexpr unsigned largestExpansion = 40;
/// A premise is never dropped. A value that would need more than this keeps its own name.
constexpr std::size_t mostPremises = 48;
constexpr unsigned deepestExpansion = 400;
/// Each fact slows every later proof, so those about long formulas and remote values are left out.
constexpr unsigned largestFact = 12;
constexpr unsigned deepestFact = 8;
/// No loop over integers of up to `widestType` bits outlasts this many bits of trips, short of
/// repeating itself.
constexpr unsigned tripBits = 520;
constexpr unsigned widestType = 512;

bool isSymbol(const Expr &value) {
  return value.soleAtom() != nullptr && value.soleAtom()->op == Op::Symbol;
}

/// Whether its one wrap cuts a wide number that is not negative down to 32 bits.
bool isNarrowed(const Expr &value) {
  const Atom *wrap = value.terms().size() == 1 ? value.terms()[0].atom.get() : nullptr;
  return wrap != nullptr && wrap->op == Op::Mod && wrap->args[1] == powerOfTwo(32) &&
         !wrap->args[0].mentions(Op::Mod) && wrap->args[0].least() >= 0;
}

/// No object takes more than half of the address space.
Interval rangeOfName(const Name &name, const Interval &ofValue) {
  const Int scale(static_cast<std::int64_t>(name.scale));
  if (name.origin != nullptr)
    return {Int(0), ofValue.hi / 2 / scale};
  return {floorDiv(ofValue.lo, scale), floorDiv(ofValue.hi, scale)};
}

} // namespace

Lifter::Lifter(WorkingCopy &copy, const Vocabulary &words, const BoundValues &bindings,
               const llvm::Loop *loop, LastValues lastValues)
    : copy_(copy), words_(words), bindings_(bindings), loop_(loop),
      lastValues_(std::move(lastValues)) {
  addSymbol(Role::Trip, nullptr, Sign::Unsigned, {"trip", 64, false},
            rangeOfType(tripBits, Sign::Unsigned));
  if (loop != nullptr)
    for (const Comparison &guard : guardsOf(*loop->getHeader(), copy.analyses().dominators))
      assume(guard, facts_);
}

bool Lifter::canLift(const llvm::Value &value) const {
  return value.getType()->isIntOrPtrTy() && bitsOf(value) <= widestType;
}

unsigned Lifter::bitsOf(const llvm::Value &value) const {
  return copy_.analyses().evolution.getTypeSizeInBits(value.getType());
}

bool Lifter::isInLoop(const llvm::Value &value) const {
  const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  return instruction != nullptr && loop_ != nullptr && loop_->contains(instruction);
}

const Meaning &Lifter::meaningOf(const Atom &symbol) const { return meanings_[symbol.symbol->id]; }

bool Lifter::mentions(const Expr &value, Role role) const {
  return value.any([&](const Atom &atom) { return atom.symbol && meaningOf(atom).role == role; });
}

bool Lifter::isFixed(const Expr &value) const {
  return !value.any(
      [&](const Atom &atom) { return atom.symbol && meaningOf(atom).role != Role::Entry; });
}

Expr Lifter::lift(llvm::Value &value, Sign sign, Premises &premises) {
  if (const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(&value))
    return toInt(constant->getValue(), sign);
  if (llvm::isa<llvm::ConstantPointerNull>(value))
    return 0;
  auto known = lifted_.find({&value, sign});
  if (known == lifted_.end()) {
    Derived derived = derive(value, sign);
    if (const llvm::LoadInst *load = copy_.memory().restsOnTypes.lookup(&value))
      derived.premises.add({Premise::Kind::StrictAliasing, load});
    known = lifted_.insert_or_assign({&value, sign}, std::move(derived)).first;
  }
  premises.add(known->second.premises);
  return known->second.value;
}

Derived Lifter::derive(llvm::Value &value, Sign sign) {
  const unsigned bits = bitsOf(value);
  const bool inLoop = isInLoop(value);
  if (inLoop && llvm::isa<llvm::PHINode>(value) &&
      llvm::cast<llvm::PHINode>(value).getParent() == loop_->getHeader())
    return {addSymbol(Role::State, &value, sign, {}, rangeOfType(bits, sign))};

  if (const std::optional<Expr> bound = inLoop ? std::nullopt : boundValue(value))
    return {bound->isConstant() || sign == Sign::Signed ? facts_.wrapped(*bound, bits, sign)
                                                        : *bound};

  const std::vector<Name> names = inLoop ? std::vector<Name>() : words_.namesOnEntry(value, loop_);
  Premises premises;
  std::optional<Expr> expansion;
  if (inProgress_.size() >= deepestExpansion) {
    cut_.insert(&value);
  } else if (!opaque_.contains(&value) && inProgress_.insert(&value).second) {
    expansion = expand(*this, value, sign, premises);
    if (!expansion)
      expansion = foldedValue(value, sign, premises);
    inProgress_.erase(&value);
  }
  const bool tooLarge =
      expansion && (expansion->size() > largestExpansion || premises.size() > mostPremises);
  const auto *user = llvm::dyn_cast<llvm::User>(&value);
  if (tooLarge ||
      (user != nullptr && llvm::any_of(user->operand_values(), [&](const auto *operand) {
         return cut_.contains(operand);
       })))
    cut_.insert(&value);
  if (expansion && !tooLarge && (names.empty() || readsBetterThan(names.front(), *expansion)))
    return {*expansion, premises};
  Derived named = opaque(value, sign, names);
  // The name keeps what it stands for, so that the choice of words takes nothing from the proofs.
  if (expansion && !names.empty() && premises.size() == 0 &&
      (isSymbol(*expansion) ||
       (expansion->size() <= largestFact && inProgress_.size() <= deepestFact)))
    Relation{Relation::Kind::Zero, named.value - *expansion}.addTo(facts_);
  return named;
}

/// A wrap is hard to read. It is worth writing out only to put a value in terms of parameters.
bool Lifter::readsBetterThan(const Name &name, const Expr &expansion) const {
  constexpr unsigned longestForFamiliar = 12;
  const bool wraps = expansion.any([](const Atom &atom) {
    constexpr std::int64_t smallestWord = 256;
    return atom.op == Op::Mod && atom.args[1].offset() >= smallestWord &&
           atom.args[0].soleAtom() == nullptr;
  });
  const bool ofParameters = !expansion.any([&](const Atom &atom) {
    return atom.symbol && !llvm::isa_and_nonnull<llvm::Argument>(meaningOf(atom).value);
  });
  if (name.isPiece || (name.isInLoop && isSymbol(expansion) && !ofParameters))
    return false;
  // A count drops such a wrap, as in `int i = v.size() - 1`; see bounds/plain.h.
  if (name.isCounter && wraps && expansion.size() <= longestForFamiliar && isShowable(expansion) &&
      isNarrowed(expansion))
    return true;
  if (name.isFamiliar && (wraps || expansion.size() > longestForFamiliar))
    return false;
  return isShowable(expansion) && (!wraps || ofParameters);
}

Expr Lifter::inUnitsOf(const Name &name, const Expr &count) {
  Premises ofName;
  return count * static_cast<std::int64_t>(name.scale) +
         (name.origin != nullptr ? lift(*name.origin, Sign::Unsigned, ofName) : Expr());
}

std::optional<Expr> Lifter::boundValue(const llvm::Value &value) {
  if (bindings_.empty())
    return std::nullopt;
  for (const Name &name : words_.namesToBind(value, loop_)) {
    auto bound = bindings_.find(name.text);
    if (bound == bindings_.end() && name.text.starts_with('%'))
      bound = bindings_.find(name.text.substr(1));
    if (bound == bindings_.end())
      continue;
    const Interval range = rangeOfName(name, rangeOfType(bitsOf(value), name.sign));
    if (!range.contains(bound->second))
      throw BadQuestion(name.text + " cannot be " + decimal(bound->second) + ": its type holds " +
                        decimal(range.lo) + " to " + decimal(range.hi));
    return inUnitsOf(name, bound->second);
  }
  return std::nullopt;
}

/// Bindings reach through what is not arithmetic too: `xor`, a comparison, an earlier loop.
std::optional<Expr> Lifter::foldedValue(llvm::Value &value, Sign sign, Premises &premises) {
  auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  if (instruction == nullptr || bindings_.empty() || instruction->mayReadOrWriteMemory())
    return std::nullopt;
  if (auto *phi = llvm::dyn_cast<llvm::PHINode>(instruction)) {
    const llvm::SCEV *after = copy_.analyses().evolution.getSCEVAtScope(&value, loop_);
    const std::optional<Expr> lifted =
        isInLoop(value) ? std::nullopt : lift(*after, sign, premises);
    return lifted && lifted->isConstant() ? lifted : lastValue(*phi, sign, premises);
  }
  llvm::SmallVector<llvm::Constant *> operands;
  for (llvm::Value *operand : instruction->operand_values()) {
    auto *constant = llvm::dyn_cast<llvm::Constant>(operand);
    if (constant == nullptr && operand->getType()->isIntegerTy() && canLift(*operand))
      if (const Expr lifted = lift(*operand, Sign::Signed, premises); lifted.isConstant())
        constant =
            llvm::ConstantInt::get(operand->getType(), toBits(lifted.offset(), bitsOf(*operand)));
    if (constant == nullptr)
      return std::nullopt;
    operands.push_back(constant);
  }
  const auto *folded = llvm::dyn_cast_or_null<llvm::ConstantInt>(
      llvm::ConstantFoldInstOperands(instruction, operands, instruction->getDataLayout()));
  return folded != nullptr ? std::optional<Expr>(toInt(folded->getValue(), sign)) : std::nullopt;
}

/// A number only, under conditions that the bindings are seen to meet.
std::optional<Expr> Lifter::lastValue(llvm::PHINode &counter, Sign sign, Premises &premises) {
  const std::optional<Derived> last =
      lastValues_ && !isInLoop(counter) ? lastValues_(counter, sign, *this) : std::nullopt;
  if (!last || !last->value.isConstant())
    return std::nullopt;
  Premises open;
  for (const Premise &premise : last->premises) {
    if (premise.holds && premise.holds->least() >= 0)
      continue;
    if (premise.holds || premise.kind == Premise::Kind::Condition)
      return std::nullopt;
    open.add(premise);
  }
  premises.add(open);
  return last->value;
}

Derived Lifter::opaque(llvm::Value &value, Sign sign, const std::vector<Name> &names) {
  const Name name = names.empty() ? Name{.sign = sign} : names.front();
  if (!opaque_.contains(&value)) {
    const auto same = llvm::find_if(
        names, [&](const Name &other) { return byIdentity_.contains(other.identity); });
    const unsigned id =
        same != names.end() ? byIdentity_.at(same->identity) : addNamed(value, name);
    opaque_[&value] = id;
    for (const Name &other : names)
      if (!other.identity.empty())
        byIdentity_.emplace(other.identity, id);
  }
  const Meaning &meaning = meanings_[opaque_[&value]];
  Derived derived{meaning.sign == sign ? meaning.whole
                                       : facts_.wrapped(meaning.whole, bitsOf(value), sign)};
  if (name.restsOnTypes != nullptr)
    derived.premises.add({Premise::Kind::StrictAliasing, name.restsOnTypes});
  if (name.restsOnArray)
    derived.premises.add({Premise::Kind::WholeElements, &value});
  return derived;
}

unsigned Lifter::addNamed(llvm::Value &value, const Name &name) {
  const unsigned bits = bitsOf(value);
  const Interval ofType = rangeOfType(bits, name.sign);
  const Expr symbol =
      addSymbol(isInLoop(value) ? Role::Varying : Role::Entry, &value, name.sign,
                {name.text, bits, name.sign == Sign::Signed, name.range},
                rangeOfName(name, name.origin != nullptr ? ofType : knownRange(value, name.sign)));
  const unsigned id = meanings_.size() - 1;
  Meaning &meaning = meanings_.back();
  meaning.whole = inUnitsOf(name, symbol);
  meaning.scale = Int(static_cast<std::int64_t>(name.scale));
  meaning.origin = name.origin;
  if (name.origin != nullptr)
    facts_.add(ofType.hi - meaning.whole);
  learnOfShift(meaning);
  return id;
}

/// `c << k` lies between its values at the ends of k's range, if the greater one fits. The guards
/// may say more of k than ScalarEvolution's range does.
void Lifter::learnOfShift(const Meaning &shift) {
  using namespace llvm::PatternMatch;
  const llvm::APInt *shifted = nullptr;
  llvm::Value *amount = nullptr;
  if (!match(shift.value, m_Shl(m_APInt(shifted), m_Value(amount))))
    return;
  Premises premises;
  const Expr bits = lift(*amount, Sign::Signed, premises);
  const Int least = facts_.least(bits);
  const Int most = facts_.greatest(bits);
  if (premises.size() > 0 || least < 0 || most < least || most >= shifted->countLeadingZeros())
    return;
  const auto at = [&](const Int &each) {
    return toInt(*shifted, Sign::Unsigned) * powerOfTwo(static_cast<std::int64_t>(each));
  };
  facts_.add(shift.symbol - at(least));
  facts_.add(at(most) - shift.symbol);
}

bool Lifter::isForeseen(llvm::Value &value) const {
  return canLift(value) &&
         llvm::SCEVExprContains(
             copy_.analyses().evolution.getSCEV(&value), [&](const llvm::SCEV *part) {
               const auto *counter = llvm::dyn_cast<llvm::SCEVAddRecExpr>(part);
               return counter != nullptr && counter->getLoop() != loop_ &&
                      counter->getLoop()->contains(loop_) &&
                      llvm::any_of(exitTestsOf(*counter->getLoop(), copy_.analyses()),
                                   [](const ExitTest &test) {
                                     return test.stay &&
                                            test.stay->predicate == llvm::CmpInst::ICMP_NE;
                                   });
             });
}

Interval Lifter::knownRange(llvm::Value &value, Sign sign) const {
  if (isForeseen(value))
    return rangeOfType(bitsOf(value), sign);
  llvm::ScalarEvolution &evolution = copy_.analyses().evolution;
  const llvm::SCEV *expression = evolution.getSCEV(&value);
  return toInterval(sign == Sign::Signed ? evolution.getSignedRange(expression)
                                         : evolution.getUnsignedRange(expression),
                    sign);
}

Expr Lifter::anyValueIn(const Interval &range) {
  return addSymbol(Role::Varying, nullptr, Sign::Signed, {}, range);
}

Expr Lifter::addSymbol(Role role, llvm::Value *value, Sign sign, Variable variable,
                       Interval range) {
  const auto id = static_cast<unsigned>(meanings_.size());
  meanings_.push_back({role, value, sign, Expr(Symbol{id, std::move(variable), std::move(range)})});
  return meanings_.back().symbol;
}

} // namespace scevd
