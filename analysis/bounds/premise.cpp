#include "analysis/bounds/premise.h"

#include "analysis/formula/text.h"

#include <llvm/ADT/STLExtras.h>

namespace scevd {
namespace {

using Kind = Premise::Kind;

Assumption toAssumption(const Premise &premise, const Vocabulary &words) {
  const std::string subject = words.describe(*premise.subject);
  Assumption assumption{.range = words.rangeOf(*premise.subject)};
  // "Does not overflow" says it all; its inequality is added only where that is short.
  constexpr unsigned longestAside = 5;
  if (premise.holds && isShowable(*premise.holds) && premise.kind != Kind::InBounds &&
      (premise.kind == Kind::Condition || premise.holds->size() <= longestAside)) {
    assumption.condition = inequalityText(*premise.holds);
    assumption.variables = toFormula(*premise.holds)->variables;
  }
  const std::string needs = assumption.condition ? ": " + *assumption.condition + "." : ".";
  switch (premise.kind) {
  case Kind::Condition:
    assumption.code = Code::Condition;
    assumption.nearLimit = premise.holds && failsOnlyNearLimit(*premise.holds);
    assumption.text = assumption.condition && premise.holds
                          ? "Holds if " + inequalityInWords(*premise.holds) + "; otherwise "
                          : "Holds unless ";
    assumption.text += subject + " " + std::string(premise.otherwise) + ".";
    break;
  case Kind::NoSignedOverflow:
  case Kind::NoUnsignedOverflow:
    assumption.code =
        premise.kind == Kind::NoSignedOverflow ? Code::NoSignedOverflow : Code::NoUnsignedOverflow;
    assumption.text = "Assumes that " + subject + " does not overflow" + needs;
    break;
  case Kind::InBounds:
    assumption.code = Code::InBounds;
    assumption.text =
        "Assumes that " + subject + " stays within its object, as all addresses must.";
    break;
  case Kind::WholeElements:
    assumption.code = Code::InBounds;
    assumption.text = "Assumes that " + subject +
                      " and the pointers that it is compared with point into one array.";
    break;
  case Kind::ShiftInRange:
    assumption.code = Code::ShiftInRange;
    assumption.text = "Assumes that " + subject + " shifts by less than its width.";
    break;
  case Kind::StrictAliasing:
    assumption.code = Code::StrictAliasing;
    assumption.text = "Assumes that no store of another type changes " + subject + ".";
    break;
  case Kind::Unchanged:
  case Kind::Acyclic:
    llvm_unreachable("a likely count lists these as its doubts");
  case Kind::CallsReturn:
    assumption.code = Code::CallsReturn;
    assumption.text = "Assumes that the calls in the loop return, such as " + subject + ".";
    break;
  }
  return assumption;
}

} // namespace

bool failsOnlyNearLimit(const Expr &holds) {
  const Int reach = powerOfTwo(nearLimitBits);
  Facts ordinary;
  (void)holds.any([&](const Atom &atom) {
    if (atom.symbol && atom.range.hi > reach) {
      ordinary.add(reach - Expr(AtomPtr(&atom)));
      ordinary.add(reach + Expr(AtomPtr(&atom)));
    }
    return false;
  });
  return ordinary.proves(holds);
}

void Premises::add(Premise premise) {
  // Of `x + 1 fits` and `x + 2 fits`, the stronger says both. A condition keeps its own words.
  for (Premise &other : list_) {
    if (other == premise)
      return;
    if (premise.kind == Kind::Condition || other.kind != premise.kind || !other.holds ||
        !premise.holds || !premise.holds->differsByConstant(*other.holds))
      continue;
    if (premise.holds->offset() < other.holds->offset())
      other = std::move(premise);
    return;
  }
  list_.push_back(std::move(premise));
}

void Premises::add(const Premises &others) {
  for (const Premise &premise : others)
    add(premise);
}

void Premises::addWithin(const Expr &value, const Interval &range, const Facts &facts,
                         Premise premise) {
  for (const Expr &room : {value - range.lo, range.hi - value}) {
    premise.holds = room;
    if (!facts.proves(room))
      add(premise);
  }
}

Premises Premises::without(Kind kind) const {
  Premises rest = *this;
  std::erase_if(rest.list_, [&](const Premise &premise) { return premise.kind == kind; });
  return rest;
}

Premises Premises::stated() const {
  Premises all;
  for (const Premise &premise : list_)
    all.add(premise.kind == Kind::Condition ? premise : premise.untested());
  return all;
}

bool Premises::hasCondition() const {
  return llvm::any_of(list_, [](const Premise &each) { return each.kind == Kind::Condition; });
}

bool Premises::hasOpenCondition(const Facts &facts) const {
  return llvm::any_of(list_, [&](const Premise &each) {
    return each.kind == Kind::Condition && !(each.holds && facts.proves(*each.holds));
  });
}

bool Premises::areCheckable() const {
  return llvm::all_of(list_, [](const Premise &each) {
    return each.kind != Kind::Condition || (each.holds && isShowable(*each.holds));
  });
}

Facts Premises::assumedIn(Facts facts) const {
  for (const Premise &premise : list_)
    if (premise.holds && !premise.holds->isConstant())
      facts.add(*premise.holds);
  return facts;
}

void listAssumptions(const Premises &premises, const Vocabulary &words, std::string_view claim,
                     std::vector<Assumption> &assumptions) {
  for (const Premise &premise : premises) {
    // Several inequalities against overflow are one assumption.
    const auto isAlike = [&](const Premise &other) { return other.kind == premise.kind; };
    const bool several = premise.kind != Kind::Condition && llvm::count_if(premises, isAlike) > 1;
    Assumption fresh = toAssumption(several ? premise.untested() : premise, words);
    const Premise &first = *llvm::find_if(premises, isAlike);
    if (premise.kind == Kind::NoSignedOverflow && llvm::any_of(premises, [&](const Premise &other) {
          return isAlike(other) && words.describe(*other.subject) != words.describe(*first.subject);
        })) {
      fresh.text = "Assumes that no signed arithmetic overflows, such as that of " +
                   words.describe(*first.subject) + ".";
      fresh.range = words.rangeOf(*first.subject);
    }
    auto listed = llvm::find_if(assumptions, [&](const Assumption &other) {
      const bool same = premise.kind == Kind::Condition && fresh.condition
                            ? other.condition == fresh.condition
                            : other.text == fresh.text;
      return other.code == fresh.code && (same || premise.kind == Kind::InBounds);
    });
    if (listed == assumptions.end())
      listed = assumptions.insert(listed, std::move(fresh));
    if (!claim.empty() && !llvm::is_contained(listed->appliesTo, claim))
      listed->appliesTo.emplace_back(claim);
  }
}

std::optional<Formula> claim(const std::optional<Derived> &derived, std::string_view name,
                             const Vocabulary &words, std::vector<Assumption> &assumptions) {
  std::optional<Formula> formula = derived ? toFormula(derived->value) : std::nullopt;
  if (formula)
    listAssumptions(derived->premises, words, name, assumptions);
  return formula;
}

Reason explainBroken(const Premise &premise, const Vocabulary &words) {
  const std::string subject = words.describe(*premise.subject);
  const std::optional<Range> range = words.rangeOf(*premise.subject);
  if (premise.kind == Kind::Condition)
    return {Code::ConditionFails,
            "With these values, " + subject + " " + std::string(premise.otherwise) + ".", range};
  const std::string fault = premise.kind == Kind::InBounds ? " leaves its object" : " overflows";
  return {Code::Overflow, "Before the loop can end, " + subject + fault + ", which is undefined.",
          range};
}

} // namespace scevd
