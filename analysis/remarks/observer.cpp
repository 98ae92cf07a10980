#include "analysis/remarks/observer.h"

#include "analysis/demangled.h"
#include "analysis/remarks/reloads.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PassInstrumentation.h>

namespace scevd {
namespace {

using llvm::DiagnosticInfoIROptimization;
using llvm::StringRef;

constexpr llvm::StringLiteral vectoriser = "loop-vectorize";

struct Handler final : llvm::DiagnosticHandler {
  explicit Handler(Observer &observer) : observer(observer) {}

  [[nodiscard]] bool isAnalysisRemarkEnabled(StringRef pass) const override {
    return pass == vectoriser;
  }
  [[nodiscard]] bool isMissedOptRemarkEnabled(StringRef pass) const override {
    return pass == vectoriser || pass == "loop-unroll";
  }
  [[nodiscard]] bool isPassedOptRemarkEnabled(StringRef pass) const override {
    return isMissedOptRemarkEnabled(pass) || pass == "loop-idiom" || pass == "loop-delete" ||
           pass == "TTI";
  }
  [[nodiscard]] bool isAnyRemarkEnabled() const override { return true; }

  bool handleDiagnostics(const llvm::DiagnosticInfo &diagnostic) override {
    // Where a pragma asks for vectors, the causes come without their pass's name.
    if (const auto *remark = llvm::dyn_cast<DiagnosticInfoIROptimization>(&diagnostic);
        remark != nullptr &&
        (remark->getPassName().empty() || isPassedOptRemarkEnabled(remark->getPassName())))
      observer.note(*remark);
    return true;
  }

  Observer &observer;
};

StringRef argumentOf(const DiagnosticInfoIROptimization &remark, StringRef key) {
  const auto *found =
      llvm::find_if(remark.getArgs(), [&](const auto &each) { return each.Key == key; });
  return found != remark.getArgs().end() ? StringRef(found->Val) : "";
}

/// A scalable width reads `vscale x 4`. 1 if it is not there.
std::uint32_t numberOf(const DiagnosticInfoIROptimization &remark, StringRef key) {
  const StringRef text = argumentOf(remark, key);
  std::uint32_t number = 0;
  return text.substr(text.rfind(' ') + 1).getAsInteger(10, number) ? 1 : number;
}

Unrolled unrolledBy(const DiagnosticInfoIROptimization &remark) {
  if (remark.getRemarkName() == "Peeled")
    return {numberOf(remark, "PeelCount"), "peeled"};
  const bool isRuntime = StringRef(remark.getMsg()).contains("run-time");
  return {numberOf(remark, "UnrollCount"),
          remark.getRemarkName() == "FullyUnrolled" ? "full" : (isRuntime ? "runtime" : "partial")};
}

std::string sentenceOf(const DiagnosticInfoIROptimization &remark) {
  const std::string whole = remark.getMsg();
  StringRef text = StringRef(whole).split('\n').first.trim(". ");
  text.consume_front("loop not vectorized: ");
  return text.take_front().upper() + text.substr(1).str() + ".";
}

void addOnce(std::vector<Missed> &all, Missed missed) {
  if (std::ranges::count(all, missed.text, &Missed::text) == 0)
    all.push_back(std::move(missed));
}

} // namespace

Observer::Observer(llvm::Module &module, const std::function<bool(const llvm::DIFile &)> &isSubject,
                   const OptimiserTask &task)
    : module_(module), task_(task), loops_(module, isSubject), costs_(loops_, task.costed),
      copies_(loops_.entries().size()) {
  module.getContext().setDiagnosticHandler(std::make_unique<Handler>(*this));
}

Observer::~Observer() {
  module_.getContext().setDiagnosticHandler(std::make_unique<llvm::DiagnosticHandler>());
}

void Observer::watch(llvm::PassInstrumentationCallbacks &callbacks) {
  callbacks.registerBeforeNonSkippedPassCallback([this](StringRef pass, llvm::Any unit) {
    current_.reset();
    causes_.clear();
    const auto *const *loop = llvm::any_cast<const llvm::Loop *>(&unit);
    const auto *const *function = llvm::any_cast<const llvm::Function *>(&unit);
    if (loop != nullptr &&
        llvm::is_contained({"LoopIdiomRecognizePass", "LoopDeletionPass", "LoopFullUnrollPass"},
                           pass))
      current_ = loops_.of(**loop);
    else if (loop != nullptr && pass == "IndVarSimplifyPass")
      costs_.see(*(*loop)->getHeader()->getParent(), Tester::IndVars);
    else if (function != nullptr && pass == "LoopUnrollPass")
      costs_.see(**function, Tester::Unroller);
  });
}

void Observer::note(const DiagnosticInfoIROptimization &remark) {
  const StringRef pass = remark.getPassName();
  const std::optional<std::size_t> loop =
      current_ ? current_
               : loops_.named(remark.getLocation().getLine(),
                              pass != "loop-idiom" ? remark.getCodeRegion() : nullptr);
  if (pass == vectoriser || pass.empty()) {
    noteVectoriser(remark, loop);
    return;
  }
  if (!loop)
    return;
  Copy &copy = copies_[*loop][remark.getFunction().getName().str()];
  if (!remark.isPassed() || pass == "TTI") {
    copy.whyRolled = pass == "TTI" ? "It holds a call." : sentenceOf(remark);
  } else if (pass == "loop-delete") {
    copy.fate.removed = "deleted";
  } else if (pass == "loop-unroll") {
    if (!copy.fate.unrolled || copy.fate.unrolled->kind == "peeled")
      copy.fate.unrolled = unrolledBy(remark);
  } else if (StringRef callee = remark.getRemarkName().contains("StrLen")
                                    ? "strlen"
                                    : argumentOf(remark, "NewFunction");
             !callee.empty()) {
    callee.consume_front("llvm.");
    if (const std::string name = callee.split('.').first.str();
        !llvm::is_contained(copy.fate.calls, name))
      copy.fate.calls.push_back(name);
  }
}

void Observer::noteVectoriser(const DiagnosticInfoIROptimization &remark,
                              std::optional<std::size_t> loop) {
  const StringRef name = remark.getRemarkName();
  const llvm::DiagnosticLocation place = remark.getLocation();
  const bool namesLoop = remark.isPassed() || remark.isMissed();
  if (!remark.isPassed() && name != "MissedDetails" && !name.starts_with("Interleaving")) {
    const Range point = pointAt(place.getLine(), place.getColumn());
    const bool isInLoop = loop && loops_.entries()[*loop].range.contains(point.start);
    addOnce(causes_,
            {vectoriser.str(), sentenceOf(remark), isInLoop ? std::optional(point) : std::nullopt,
             name.contains("NumberOfIterations") || name.contains("Uncountable") ||
                 name.contains("EarlyExit")});
  }
  if (!namesLoop && name != "AllDisabled")
    return;
  std::vector<Missed> causes = std::exchange(causes_, {});
  // The others often follow from that one.
  if (const auto root = std::ranges::find_if(causes, &Missed::uncounted); root != causes.end())
    std::rotate(causes.begin(), root, root + 1);
  if (!loop)
    return;
  Copy &copy = copies_[*loop][remark.getFunction().getName().str()];
  if (const std::uint32_t width = numberOf(remark, "VectorizationFactor");
      remark.isPassed() && (!copy.fate.vectorized || copy.fate.vectorized->width < width))
    copy.fate.vectorized = {width, numberOf(remark, "InterleaveCount"),
                            argumentOf(remark, "VectorizationFactor").starts_with("vscale")};
  for (Missed &cause : causes)
    addOnce(copy.missed, std::move(cause));
}

void Observer::noteSurvivors() {
  for (llvm::Function &function : module_) {
    if (function.isDeclaration())
      continue;
    const llvm::LoopInfo all{llvm::DominatorTree(function)};
    for (const llvm::Loop *loop : all.getLoopsInPreorder()) {
      holdSurvivor_.insert_range(loops_.callersOf(*loop));
      const std::optional<std::size_t> index = loops_.of(*loop);
      if (!index)
        continue;
      Copy &copy = copies_[*index][function.getName().str()];
      copy.survives = true;
      copy.holdsLoop = copy.holdsLoop || !loop->isInnermost();
      if (copy.holdsLoop || copy.fate.vectorized || copy.missed.empty() || !copy.reloads.empty())
        continue;
      for (const auto [load, isBound] : reloadsIn(*loop))
        if (const std::optional<Range> place = loops_.placeIn(*index, load->getDebugLoc());
            place && std::ranges::count(copy.reloads, place, &Reload::range) == 0)
          copy.reloads.push_back({isBound ? "bound" : "base", place});
    }
  }
}

std::vector<Missed> Observer::missedIn(const Copy &copy, const std::string &silence) {
  std::vector<Missed> missed = copy.missed;
  if (std::ranges::count(missed, vectoriser.str(), &Missed::pass) == 0 && !copy.fate.vectorized)
    missed.push_back(
        {vectoriser.str(), copy.holdsLoop
                               ? "It holds another loop, and only innermost loops are vectorised."
                               : silence});
  if (!copy.fate.unrolled && !copy.whyRolled.empty())
    missed.push_back({"loop-unroll", copy.whyRolled});
  return missed;
}

bool Observer::mayHaveMerged(std::size_t loop) const {
  const TracedLoops::Entry &own = loops_.entries()[loop];
  if (own.isOfJumps || holdSurvivor_.contains(loop))
    return true;
  return llvm::any_of(llvm::enumerate(loops_.entries()), [&](const auto &each) {
    const TracedLoops::Entry &other = each.value();
    return other.function == own.function && other.range.start <= own.range.end &&
           own.range.start <= other.range.end &&
           llvm::any_of(llvm::make_second_range(copies_[each.index()]),
                        [](const Copy &copy) { return copy.survives; });
  });
}

OptimisedLoop Observer::conclude(std::size_t loop, const std::string &silence) {
  const TracedLoops::Entry &entry = loops_.entries()[loop];
  Remark remark;
  remark.range = {entry.range.start, entry.range.start};
  std::vector<LoopCopy> copies;
  std::string costedIn = entry.function;
  for (auto &[host, copy] : copies_[loop]) {
    Fate &fate = copy.fate;
    const bool isUnrolledAway = fate.unrolled && fate.unrolled->kind == "full";
    // What was left of it went wherever its function was inlined.
    if (!copy.survives && !fate.removed && !fate.vectorized && !fate.unrolled && fate.calls.empty())
      continue;
    if (copy.survives || isUnrolledAway || fate.vectorized)
      fate.removed.reset();
    else if (fate.removed || module_.getFunction(host) != nullptr)
      fate.removed = fate.calls.empty() ? "deleted" : "call";
    if (fate.unrolled && fate.unrolled->kind == "runtime")
      costedIn = host;
    const bool isOwn = host == entry.function;
    copies.insert(isOwn ? copies.begin() : copies.end(), {fate, briefName(host)});
    if (!copy.survives || (fate.vectorized && fate.vectorized->width > 1) ||
        !(isOwn || remark.missed.empty()))
      continue;
    remark.missed = missedIn(copy, silence);
    remark.reloads = copy.reloads;
  }
  if (copies.empty() && mayHaveMerged(loop)) {
    copies.emplace_back();
    remark.missed.push_back({"scevd", "LLVM did not say what became of it. It may have been merged "
                                      "with a loop around it or inside it."});
  } else if (copies.empty()) {
    copies.push_back({{.removed = "deleted"}});
  }
  settleFate(remark, std::move(copies));
  return {std::move(remark), costs_.of(loop, costedIn, task_.costing), entry.isOfJumps};
}

std::vector<OptimisedFunction> Observer::conclude(const std::string &silence) {
  noteSurvivors();
  std::vector<OptimisedFunction> functions;
  for (const auto [index, entry] : llvm::enumerate(loops_.entries())) {
    if (functions.empty() || functions.back().linkageName != entry.function)
      functions.push_back({entry.function});
    functions.back().loops.push_back(conclude(index, silence));
  }
  return functions;
}

} // namespace scevd
