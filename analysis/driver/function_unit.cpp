#include "analysis/driver/function_unit.h"

#include "analysis/cost/costs.h"
#include "analysis/driver/comparison.h"
#include "analysis/driver/knowledge.h"
#include "analysis/driver/passes.h"
#include "analysis/driver/workbench.h"
#include "analysis/formula/text.h"
#include "analysis/ir/declared.h"
#include "analysis/ir/limits.h"
#include "analysis/ir/notation.h"
#include "analysis/values/values.h"
#include "analysis/work/reckoning.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

namespace scevd {
namespace {

Int parseNumber(const std::string &text, const std::string &what) {
  const std::optional<Int> number = parseDecimal(text);
  if (!number)
    throw BadQuestion(what + " must be a whole number in decimal, not '" + text + "'");
  return *number;
}

BoundValues parseBindings(const Bindings &bindings) {
  BoundValues values;
  for (const auto &[name, text] : bindings)
    values.emplace(name, parseNumber(text, "the value of " + name));
  return values;
}

std::vector<std::string> noWrapFlags(const llvm::SCEV *expression) {
  std::vector<std::string> flags;
  if (const auto *recurrence = llvm::dyn_cast<llvm::SCEVAddRecExpr>(expression)) {
    if (recurrence->hasNoUnsignedWrap())
      flags.emplace_back("nuw");
    if (recurrence->hasNoSignedWrap())
      flags.emplace_back("nsw");
    if (recurrence->hasNoSelfWrap() && flags.empty())
      flags.emplace_back("nw");
  }
  return flags;
}

} // namespace

/// What stays between questions, for as long as they come with the same limits.
struct FunctionUnit::Resident {
  Resident(FunctionUnit &unit, Limits limits)
      : limits(std::move(limits)), stock(unit.function_, unit.slots_),
        sites(unit.origin_.sites(stock.loops())) {}

  Limits limits;
  StockEvolution stock;
  std::vector<Site> sites;
  /// At `function` scope, without bindings or proofs.
  std::optional<std::vector<Loop>> plainLoops;
};

/// Answers one question.
class FunctionUnit::Answerer {
public:
  Answerer(FunctionUnit &unit, const Question &question)
      : unit_(unit), origin_(unit.origin_), stock_(unit.resident_->stock),
        sites_(unit.resident_->sites), question_(question),
        bindings_(parseBindings(question.bindings)),
        known_(usable(question.fileFacts), usable(question.programFacts)),
        trust_(known_.trustFor(unit.function_)) {}

  std::vector<Loop> loops() {
    const auto count = [&] {
      return countLoops({unit_.function_, unit_.name_, origin_, stock_, sites_, question_,
                         bindings_, known_, trust_});
    };
    if (question_.seesFile() || question_.explain || question_.checks || !bindings_.empty())
      return count();
    std::optional<std::vector<Loop>> &kept = unit_.resident_->plainLoops;
    return kept ? *kept : kept.emplace(count());
  }

  std::vector<ExitValue> exitValues() {
    return withAndWithoutTrust([&](Trust trust) { return exitValues(trust); });
  }

  std::vector<ValueEvolution> values() {
    std::optional<Int> iteration;
    if (question_.iteration)
      iteration = parseNumber(*question_.iteration, "the iteration");
    if (iteration && *iteration < 0)
      throw BadQuestion("the iteration cannot be negative");
    return withAndWithoutTrust([&](Trust trust) {
      std::vector<ValueEvolution> values;
      for (const NamedValue &named : origin_.find(question_, stock_.loops()))
        values.push_back(evolutionOf(named, iteration, trust));
      return values;
    });
  }

  std::vector<Expansion> expansions() {
    std::optional<WorkingCopy> hoisted;
    if (origin_.isUnoptimized() && !sites_.empty())
      hoisted.emplace(unit_.function_);
    WorkingCopy *copy = hoisted && !hoisted->memory().addedFor.empty() ? &*hoisted : nullptr;
    if (!question_.name)
      return expansionCosts(costSubject(copy), question_, nullptr);
    std::vector<Expansion> all;
    for (const NamedValue &named : origin_.find(question_, stock_.loops()))
      llvm::append_range(
          all, expansionCosts(costSubject(copy), question_,
                              copy != nullptr ? copy->copyOf(*named.value) : named.value));
    return all;
  }

  std::vector<InstructionCost> instructions() {
    std::vector<InstructionCost> costs;
    for (const NamedValue &named : origin_.find(question_, stock_.loops())) {
      if (auto *instruction = llvm::dyn_cast<llvm::Instruction>(named.value))
        costs.push_back(instructionCost(costSubject(), question_, *instruction));
      else if (question_.name)
        throw BadQuestion(named.name.text + " is no instruction, so it has no cost");
    }
    return costs;
  }

private:
  template <class Find> std::invoke_result_t<Find, Trust> withAndWithoutTrust(Find find) {
    auto wary = find(Trust::None);
    if (trust_ == Trust::None)
      return wary;
    auto trusting = find(trust_);
    for (auto [one, other] : llvm::zip(trusting, wary))
      noteTrust(one, other, assumptionsOf(trust_, factMarksIn(unit_.function_)));
    return trusting;
  }

  std::vector<ExitValue> exitValues(Trust trust) {
    std::vector<ExitValue> values;
    if (sites_.empty())
      return values;
    Workbench bench(unit_.function_, origin_, {bindings_}, known_.upToFile(), trust);
    for (const Site &site : sites_) {
      if (site.header == nullptr)
        continue;
      const llvm::Loop &written = *stock_.loops().getLoopFor(site.header);
      ExitValues leaving(bench.model.of(bench.loopAt(*site.header)));
      for (const NamedValue &named : origin_.valuesLeaving(written, stock_.loops())) {
        ExitValue &value = values.emplace_back(ExitValue{.loop = site.loop.id,
                                                         .name = named.name.text,
                                                         .range = named.name.range,
                                                         .usedAfterLoop = named.usedAfterLoop});
        leaving.describe(*bench.copy.copyOf(*named.value), named.name, value);
        bool truncated = false;
        for (const auto &[loop, after] : stock_.expressionsOf(*named.value).afterLoops)
          if (loop == &written)
            value.llvm = llvmNotation(after, truncated);
      }
    }
    return values;
  }

  /// A binding may be a value that the program never has, which its ranges would contradict. So
  /// they are kept only if each binding is for a parameter, and within its range.
  [[nodiscard]] std::vector<Fact> usable(const std::string &encoded) const {
    std::vector<Fact> facts = decodeFacts(encoded, unit_.function_);
    const auto agrees = [&](const auto &binding) {
      const auto parameters = unit_.function_.args();
      const llvm::Argument *named = llvm::find_if(parameters, [&](const llvm::Argument &parameter) {
        const std::string name = origin_.nameOf(parameter);
        return name == binding.first || name == "%" + binding.first;
      });
      return named != parameters.end() && llvm::all_of(facts, [&](const Fact &fact) {
               if (fact.kind != Fact::Kind::Range || fact.subject != named->getArgNo())
                 return true;
               const llvm::ConstantRange range = rangeIn(fact, *named);
               return range.contains(toBits(binding.second, range.getBitWidth()));
             });
    };
    if (!llvm::all_of(bindings_, agrees))
      std::erase_if(facts, [](const Fact &fact) {
        return llvm::is_contained({Fact::Kind::Range, Fact::Kind::String, Fact::Kind::ObjectSize},
                                  fact.kind);
      });
    if (!bindings_.empty())
      std::erase_if(facts, std::mem_fn(&Fact::isDifference));
    return facts;
  }

  ValueEvolution evolutionOf(const NamedValue &named, const std::optional<Int> &iteration,
                             Trust trust) {
    ValueEvolution result{.function = unit_.name_,
                          .name = named.name.text,
                          .type = named.type,
                          .range = named.name.range};
    if (result.type.empty())
      llvm::raw_string_ostream(result.type) << *named.value->getType();
    Workbench bench(unit_.function_, origin_, {bindings_}, known_.upToFile(), trust, named.value);
    llvm::Value &value = *bench.copy.copyOf(*named.value);
    const llvm::Loop *loop = named.header != nullptr ? &bench.loopAt(*named.header) : nullptr;
    describeEvolution(bench.model, loop, value, named.name, iteration, result);
    if (loop != nullptr) {
      result.loop = idOf(*named.header);
      if (named.type == "address")
        addStrides(bench, named, result);
      const llvm::Loop &written = *stock_.loops().getLoopFor(named.header);
      for (const NamedValue &leaving : origin_.valuesLeaving(written, stock_.loops())) {
        if (leaving.name.text != named.name.text)
          continue;
        ExitValue exit;
        ExitValues(bench.model.of(*loop))
            .describe(*bench.copy.copyOf(*leaving.value), leaving.name, exit);
        result.exitValue = exit.value;
        if (!exit.value)
          continue;
        for (Assumption &assumption : exit.assumptions)
          noteForExitValue(std::move(assumption), result.assumptions);
      }
    }
    if (const llvm::SCEV *stock = stock_.expressionsOf(*named.value).own) {
      result.llvm = llvmNotation(stock, result.truncated);
      result.noWrap = noWrapFlags(stock);
    }
    return result;
  }

  void addStrides(Workbench &bench, const NamedValue &named, ValueEvolution &result) const {
    const llvm::Loop *written = stock_.loops().getLoopFor(named.header);
    for (const std::optional<Expr> &bytes :
         stridesOf(bench.model, bench.loopAt(*named.header), *bench.copy.copyOf(*named.value))) {
      if (written == nullptr)
        break;
      if (const auto site = std::ranges::find(sites_, written->getHeader(), &Site::header);
          site != sites_.end())
        result.strides.push_back({site->loop.id, site->loop.label,
                                  bytes ? toFormula(*bytes) : std::nullopt,
                                  bytes ? toFormula(*bytes, named.name) : std::nullopt});
      written = written->getParentLoop();
    }
  }

  static void noteForExitValue(Assumption assumption, std::vector<Assumption> &listed) {
    auto same = std::ranges::find(listed, assumption.text, &Assumption::text);
    if (same == listed.end())
      same = listed.insert(same, std::move(assumption));
    same->appliesTo.emplace_back("exitValue");
  }

  [[nodiscard]] std::optional<std::string> idOf(const llvm::Value &header) const {
    const auto site = std::ranges::find(sites_, &header, &Site::header);
    return site == sites_.end() ? std::nullopt : std::optional(site->loop.id);
  }

  /// The written function, or a copy of it.
  CostSubject costSubject(const WorkingCopy *copy = nullptr) {
    const auto written = [copy](const llvm::Value *value) {
      const llvm::Value *original = copy != nullptr ? copy->writtenOf(*value) : nullptr;
      return original != nullptr ? original : value;
    };
    return {
        copy != nullptr ? copy->function() : unit_.function_, unit_.name_,
        [this, written](const llvm::Value &value) { return origin_.nameOf(*written(&value)); },
        [this, written](const llvm::Instruction &each) { return origin_.rangeOf(*written(&each)); },
        [this, written](const llvm::BasicBlock &header) { return idOf(*written(&header)); }};
  }

  FunctionUnit &unit_;
  const Origin &origin_;
  StockEvolution &stock_;
  const std::vector<Site> &sites_;
  const Question &question_;
  BoundValues bindings_;
  Knowledge known_;
  Trust trust_;
};

FunctionUnit::FunctionUnit(llvm::Function &function, std::string name, const Origin &origin,
                           llvm::ModuleSlotTracker &slots)
    : function_(function), name_(std::move(name)), origin_(origin), slots_(slots) {}

FunctionUnit::~FunctionUnit() = default;

WorkReply FunctionUnit::reckon(const WorkTask &task) {
  const LimitScope limits(task.question.limits);
  const Knowledge known(decodeFacts(task.question.fileFacts, function_),
                        decodeFacts(task.question.programFacts, function_));
  std::vector<Assumption> assumptions =
      assumptionsOf(known.trustFor(function_), factMarksIn(function_));
  if (!known.inProgram.empty())
    assumptions.push_back({Code::WholeProgram, "Assumes that these files are the whole program."});
  return reckonWork(function_, origin_, task,
                    known.inProgram.empty() ? known.upToFile() : known.inProgram, assumptions);
}

Answer FunctionUnit::answer(const Question &question) {
  const LimitScope limits(question.limits);
  if (question.kind == QuestionKind::Loops && question.bindings.empty() && !origin_.mayHaveLoops())
    return {};
  if (!resident_ || resident_->limits != question.limits) {
    resident_.reset();
    resident_ = std::make_unique<Resident>(*this, question.limits);
  }
  Answerer answerer(*this, question);
  Answer answer{.loops = answerer.loops()};
  for (Loop &loop : answer.loops)
    for (auto *proof : {&loop.tripCount.proof, &loop.total.proof})
      *proof = question.explain ? std::optional(proof->value_or(std::vector<ProofStep>()))
                                : std::nullopt;
  switch (question.kind) {
  case QuestionKind::Loops:
    break;
  case QuestionKind::ExitValues:
    answer.exitValues = answerer.exitValues();
    break;
  case QuestionKind::ExpansionCost:
    try {
      answer.expansions = answerer.expansions();
    } catch (const BadQuestion &error) {
      // With nothing overridden, it is the function's own target that is unknown.
      if (question.target || question.cpu || question.name)
        throw;
      answer.problems.push_back(
          {.function = name_, .code = Code::UnknownTarget, .text = error.what()});
    }
    break;
  case QuestionKind::InstructionCost:
    answer.instructions = answerer.instructions();
    break;
  case QuestionKind::Value:
    answer.values = answerer.values();
    break;
  }
  return answer;
}

} // namespace scevd
