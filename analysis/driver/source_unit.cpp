// The unit of a function that was compiled from source.

#include "analysis/cost/costs.h"
#include "analysis/driver/comparison.h"
#include "analysis/driver/function_unit.h"
#include "analysis/input/source/unit/source_causes.h"
#include "analysis/input/source/unit/source_origin.h"
#include "analysis/ir/operands.h"
#include "analysis/source.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Support/SourceMgr.h>

namespace scevd {
namespace {

class SourceUnit final : public Unit {
public:
  explicit SourceUnit(IrUnitText source)
      : name_(std::move(source.function)), notes_(decodeNotes(source.notes)),
        module_(parse(source.text)), function_(module_->getFunction(name_)), slots_(module_.get()),
        origin_(function_, name_, notes_) {
    if (function_ == nullptr)
      return;
    slots_.incorporateFunction(*function_);
    unit_.emplace(*function_, name_, origin_, slots_);
  }

  Answer answer(const Question &question) override {
    if (!unit_)
      return withoutCode();
    Answer answer = answerWithBindings(question);
    for (const auto [loop, written] : llvm::zip(answer.loops, notes_.loops)) {
      addSourceCauses(loop, written, notes_);
      notePrivateVolatiles(loop, written.privateVolatiles);
      for (ExitCount &exit : loop.exits)
        exit.block.reset();
    }
    for (Expansion &expansion : answer.expansions) {
      expansion.expression = inSourceNames(expansion.expression);
      expansion.insertionBlock = sourceInsertionBlock(expansion);
      if (!expansion.range)
        expansion.range = std::ranges::find(answer.loops, expansion.loop, &Loop::id)->head;
      if (expansion.name && expansion.name->starts_with('%'))
        expansion.name = wordsFor(*expansion.name);
    }
    for (InstructionCost &cost : answer.instructions) {
      const llvm::StringRef text = cost.instruction;
      cost.instruction = inSourceNames(text.starts_with('%') ? text.split(" = ").second : text);
    }
    return answer;
  }

  WorkReply reckon(const WorkTask &task) override {
    if (unit_)
      return unit_->reckon(task);
    const Answer answer = withoutCode();
    Reason reason{Code::CompileError,
                  "It has errors, or a flag changes it in a way that is not followed."};
    if (!answer.loops.empty() && !answer.loops[0].tripCount.reasons.empty())
      reason = answer.loops[0].tripCount.reasons[0];
    reason.text = "There is no code for " + task.displayName + ". " + reason.text;
    return unknownWork(task, reason);
  }

private:
  Answer answerWithBindings(const Question &question) {
    ParameterBindings bindings(origin_, question.bindings);
    origin_.bindings = {};
    if (bindings.areAmbiguous()) {
      Question unbound = question;
      unbound.bindings.clear();
      bindings.choose(unit_->answer(unbound));
    }
    origin_.bindings = bindings;
    Answer answer = unit_->answer(question);
    bindings.explain(answer);
    return answer;
  }

  std::unique_ptr<llvm::Module> parse(const std::string &text) {
    llvm::SMDiagnostic error;
    std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(text, error, context_);
    if (!module)
      throw std::runtime_error("its IR cannot be read: " + error.getMessage().str());
    return module;
  }

  [[nodiscard]] Answer withoutCode() const {
    Answer answer;
    for (Site &site : origin_.sites(llvm::LoopInfo())) {
      site.loop.function = name_;
      answer.loops.push_back(std::move(site.loop));
    }
    return answer;
  }

  /// LLVM's notation, with the source's words in place of `%name` and `@name`.
  std::string inSourceNames(llvm::StringRef text) {
    return replaceOperands(text, [this](llvm::StringRef operand) { return wordsFor(operand); });
  }

  std::string wordsFor(llvm::StringRef operand) {
    // A rehearsed transform names its values after those that they come from.
    for (llvm::StringRef stem = operand;; stem = stem.rsplit('.').first) {
      if (const llvm::Value *value =
              stem.starts_with('%') ? function_->getValueSymbolTable()->lookup(stem.drop_front())
                                    : nullptr)
        return origin_.nameOf(*value);
      // What is left is a global, a static local (`function.name`) or a type (`struct.name`).
      if (!stem.contains('.'))
        return llvm::demangle(operand.substr(operand.find_last_of("%@.") + 1));
    }
  }

  std::string name_;
  SourceNotes notes_;
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  llvm::Function *function_;
  llvm::ModuleSlotTracker slots_;
  SourceOrigin origin_;
  std::optional<FunctionUnit> unit_;
};

} // namespace

std::unique_ptr<Unit> loadSourceUnit(IrUnitText source) {
  return std::make_unique<SourceUnit>(std::move(source));
}

} // namespace scevd
