#include "analysis/driver/checks.h"

#include "analysis/causes/hangs.h"
#include "analysis/driver/workbench.h"
#include "analysis/formula/text.h"
#include "analysis/ir/declared.h"

namespace scevd {
namespace {

DeclaredFact *listedAs(const DeclaredFact &fact, Loop &loop) {
  const auto listed = llvm::find_if(loop.facts, [&](const DeclaredFact &each) {
    return std::tie(each.kind, each.expression, each.source) ==
           std::tie(fact.kind, fact.expression, fact.source);
  });
  return listed != loop.facts.end() ? &*listed : nullptr;
}

bool mayHang(const Loop &loop) {
  const TripCount &count = loop.checks.undeclared ? *loop.checks.undeclared : loop.tripCount;
  return count.kind != CountKind::Endless &&
         (count.hangsFor ||
          std::ranges::count(count.assumptions, Code::Condition, &Assumption::code) > 0);
}

bool neverRuns(const Loop &loop) { return loop.tripCount.constantMax == "0"; }

/// The function under any values, or under those of one call.
class Scenario {
public:
  Scenario(const Counting &counting, llvm::ArrayRef<Fact> passed)
      : facts_(counting.known.inProgram.empty() ? counting.known.upToFile()
                                                : counting.known.inProgram),
        plain_(counting.function, counting.origin, {}, withAll(passed),
               counting.trust & ~Trust::Declared) {
    for (const Fact &fact : passed) {
      const llvm::Argument &argument = *counting.function.getArg(fact.subject);
      const Name name =
          counting.origin.nameOnEntry(argument).value_or(Name{counting.origin.nameOf(argument)});
      values_[name.text] =
          decimal(toInt(llvm::APInt(argument.getType()->getIntegerBitWidth(), fact.first),
                        argument.hasZExtAttr() ? Sign::Unsigned : name.sign));
    }
  }

  void check(Loop &loop, const llvm::BasicBlock &header) {
    LoopModel &model = plain_.model.of(plain_.loopAt(header));
    if (model.facts().contradictory()) {
      loop.checks.isUnreached = loop.checks.isUnreached || values_.empty();
      return;
    }
    const Count &count = countRuns(model, plain_.words->bodyOf(model.loop()));
    const bool isEndless = !count.exact && proveEndless(model, count).has_value();
    if (isEndless && !values_.empty() && mayHang(loop) && !loop.checks.hangsWhenPassed)
      loop.checks.hangsWhenPassed = values_;
    Facts assumed = model.facts();
    for (const llvm::CallBase *call :
         factMarksOf(model.loop(), plain_.copy.analyses().dominators)) {
      const FactMark mark = factMarkOf(*call).value();
      DeclaredFact *listed = listedAs(mark.fact, loop);
      if (listed == nullptr || listed->refuted)
        continue;
      std::string why;
      if (mark.fact.kind == FactKind::Bound)
        why = isEndless ? "the loop never ends" : againstBound(*call, mark, model, count, *listed);
      else if (mark.fact.kind == FactKind::Assume)
        why = againstAssumption(*call->getArgOperand(0), model, assumed);
      else if (const llvm::Instruction *store = storeAgainst(*call, model.loop()))
        why = "the loop has " + plain_.words->describe(*store);
      if (!why.empty())
        listed->refuted =
            values_.empty() ? why : "a call passes " + bindingsText(values_) + ", for which " + why;
    }
  }

private:
  llvm::ArrayRef<Fact> withAll(llvm::ArrayRef<Fact> passed) {
    llvm::append_range(facts_, passed);
    return facts_;
  }

  /// Adds it to what is `assumed` already.
  static std::string againstAssumption(llvm::Value &value, LoopModel &model, Facts &assumed) {
    llvm::Value &truth = truthIn(value);
    if (!truth.getType()->isIntegerTy(1))
      return llvm::isa<llvm::Constant>(truth) && llvm::cast<llvm::Constant>(truth).isNullValue()
                 ? "it is false"
                 : "";
    const bool wasPossible = !assumed.contradictory();
    Facts alone = model.facts();
    for (const Comparison &each : conjunctsOf(truth, true)) {
      Premises premises;
      if (!model.lifter().canLift(*each.left))
        continue;
      if (const Relation relation = model.lifter().lift(each, premises); !premises.hasCondition()) {
        relation.addTo(alone);
        relation.addTo(assumed);
      }
    }
    if (alone.contradictory())
      return "it is false";
    return wasPossible && assumed.contradictory() ? "it contradicts another assumption" : "";
  }

  /// Whether each way out has a test that fails on all the trips from 0 to `last`.
  bool staysUntil(LoopModel &model, const Expr &last) {
    const Expr &trip = model.lifter().trip();
    const auto fails = [&](const Comparison &guard) {
      Premises premises;
      if (!model.lifter().canLift(*guard.left))
        return false;
      const Relation relation = model.lifter().lift(guard, premises);
      const std::optional<Derived> closed =
          model.recurrences().closedForm({relation.difference, premises});
      return closed && !closed->premises.hasCondition() &&
             Relation{relation.kind, closed->value}.decidedBy(
                 model.facts().with(trip).with(last - trip)) == false;
    };
    llvm::SmallVector<llvm::Loop::Edge> edges;
    model.loop().getExitEdges(edges);
    return llvm::all_of(edges, [&](const llvm::Loop::Edge &edge) {
      return llvm::any_of(guardsOfEdge(*edge.first, *edge.second, plain_.copy.analyses().dominators,
                                       model.loop().getHeader()),
                          fails);
    });
  }

  /// Empty unless each entry makes more trips.
  std::string againstBound(const llvm::CallBase &call, const FactMark &mark, LoopModel &model,
                           const Count &count, DeclaredFact &listed) {
    if (!model.lifter().canLift(*call.getArgOperand(0)))
      return "";
    Premises premises;
    const Expr bound = model.lifter().lift(*call.getArgOperand(0),
                                           mark.isSigned ? Sign::Signed : Sign::Unsigned, premises);
    if (bound.isConstant() && bound.offset() >= 0 && values_.empty())
      listed.constant = decimal(bound.offset());
    if (bound.isConstant() && bound.offset() < 0)
      return "no loop runs fewer than 0 times";
    if (count.exact && !count.exact->premises.hasCondition() &&
        count.exact->premises.assumedIn(model.facts()).proves(count.exact->value - bound - 1) &&
        model.facts().proves(count.exact->value - 1)) {
      const Interval range = count.exact->value.range();
      const std::optional<Formula> trips =
          toFormula(range.lo == range.hi ? Expr(range.lo) : count.exact->value);
      return "the loop runs " + (trips ? trips->text + " times" : "more often");
    }
    if (model.facts().proves(bound) && staysUntil(model, bound))
      return "the loop cannot end that soon";
    const llvm::BasicBlock &body = plain_.words->bodyOf(model.loop());
    const bool isEntered = llvm::all_of(model.exits(), [&](const Exit &exit) {
      return plain_.copy.analyses().dominators.dominates(&body, exit.test.block);
    });
    return isEntered && model.facts().proves(-bound) ? "the loop runs at least once" : "";
  }

  std::vector<Fact> facts_;
  Workbench plain_;
  std::map<std::string, std::string> values_;
};

} // namespace

void listAssumed(const Counting &counting, std::vector<Loop> &loops) {
  const llvm::DominatorTree tree(counting.function);
  for (const auto [loop, site] : llvm::zip(loops, counting.sites))
    if (site.header != nullptr)
      for (const llvm::CallBase *call :
           factMarksOf(*counting.stock.loops().getLoopFor(site.header), tree))
        if (const DeclaredFact fact = factMarkOf(*call).value().fact;
            listedAs(fact, loop) == nullptr)
          loop.facts.push_back(fact);
}

void checkLoops(const Counting &counting, std::vector<Loop> &loops) {
  const auto isOpen = [](const Loop &loop) {
    return mayHang(loop) || neverRuns(loop) ||
           llvm::any_of(loop.facts,
                        [](const DeclaredFact &each) { return takesExpression(each.kind); });
  };
  const auto run = [&](llvm::ArrayRef<Fact> passed) {
    Scenario scenario(counting, passed);
    for (const auto [loop, site] : llvm::zip(loops, counting.sites))
      if (site.header != nullptr && isOpen(loop))
        scenario.check(loop, *site.header);
  };
  if (llvm::none_of(loops, isOpen))
    return;
  if (any(counting.trust & Trust::Declared) || llvm::any_of(loops, neverRuns))
    run({});
  for (const auto &[call, passed] : counting.known.calls)
    run(passed);
}

} // namespace scevd
