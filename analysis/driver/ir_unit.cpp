// The door for IR: parses and verifies one unit's text.

#include "analysis/driver/function_unit.h"
#include "analysis/input/ir/ir_origin.h"

#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

namespace scevd {
namespace {

class IrUnit final : public Unit {
public:
  explicit IrUnit(IrUnitText source) : source_(std::move(source)) {
    if (!parse() || !verify() || function_ == nullptr)
      return;
    slots_.incorporateFunction(*function_);
    origin_.emplace(*function_, source_.function, source_.text, places_, slots_);
    unit_.emplace(*function_, source_.function, *origin_, slots_);
  }

  Answer answer(const Question &question) override {
    return unit_ ? unit_->answer(question) : Answer{.problems = problems_};
  }

  WorkReply reckon(const WorkTask &task) override {
    if (unit_)
      return unit_->reckon(task);
    WorkReply reply =
        unknownWork(task, {problems_.at(0).code, task.displayName + " is not valid IR."});
    reply.problems = problems_;
    return reply;
  }

private:
  bool fail(Code code, std::string text, std::optional<Range> range) {
    problems_.push_back({.code = code, .text = std::move(text), .range = range});
    if (!source_.function.empty())
      problems_.back().function = source_.function;
    return false;
  }

  bool parse() {
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(source_.text), {});
    sources.setDiagHandler([](const llvm::SMDiagnostic &, void *) {}); // Warnings.
    llvm::SMDiagnostic error;
    // Upgrading debug info would run the verifier, and abort on what it finds.
    if (llvm::LLParser(source_.text, sources, error, &module_, nullptr, context_, nullptr,
                       source_.function.empty() ? nullptr : &places_)
            .Run(/*UpgradeDebugInfo=*/false, layoutFromTriple))
      return fail(Code::ParseError, error.getMessage().str(), rangeOf(error));
    if (source_.function.empty())
      return true;
    for (llvm::Function &function : module_)
      if (const auto place = places_.getFunctionLocation(&function);
          place && !function.isDeclaration() && place->Start.Line == source_.line)
        function_ = &function;
    return function_ != nullptr ||
           fail(Code::ParseError, "expected a function's body", definitionLine());
  }

  /// From the error to the end of the word there.
  static Range rangeOf(const llvm::SMDiagnostic &error) {
    const auto line = static_cast<std::uint32_t>(std::max(error.getLineNo() - 1, 0));
    const auto column = static_cast<std::uint32_t>(std::max(error.getColumnNo(), 0));
    const llvm::StringRef rest = error.getLineContents().substr(column);
    const auto length =
        static_cast<std::uint32_t>(std::min(rest.find_first_of(" \t,()"), rest.size()));
    return {{line, column}, {line, column + length}};
  }

  [[nodiscard]] Range definitionLine() const {
    return {{source_.line, 0}, {source_.line, std::string_view("define").size()}};
  }

  bool verify() {
    std::string report;
    llvm::raw_string_ostream out(report);
    bool brokenDebugInfo = false;
    if (!llvm::verifyModule(module_, &out, &brokenDebugInfo))
      return true;
    const auto [message, culprits] = llvm::StringRef(report).split('\n');
    return fail(Code::VerifierError, message.str(), rangeOfCulprit(culprits));
  }

  /// The verifier prints the instructions at fault after its message, the user of a value last.
  std::optional<Range> rangeOfCulprit(llvm::StringRef report) {
    if (function_ == nullptr)
      return std::nullopt;
    llvm::StringRef culprit;
    for (const llvm::StringRef line : llvm::split(report, '\n')) {
      if (!line.starts_with("  ") && !culprit.empty())
        break;
      if (line.starts_with("  "))
        culprit = line;
    }
    for (const llvm::Instruction &instruction : llvm::instructions(*function_)) {
      std::string printed;
      llvm::raw_string_ostream out(printed);
      instruction.print(out, slots_);
      if (llvm::StringRef(printed).split('\n').first == culprit)
        if (const auto range = IrOrigin(*function_, {}, {}, places_, slots_).rangeOf(instruction))
          return range;
    }
    return definitionLine();
  }

  IrUnitText source_;
  llvm::LLVMContext context_;
  llvm::Module module_{"", context_};
  llvm::AsmParserContext places_;
  llvm::ModuleSlotTracker slots_{&module_};
  llvm::Function *function_ = nullptr;
  std::vector<Problem> problems_;
  std::optional<IrOrigin> origin_;
  std::optional<FunctionUnit> unit_;
};

} // namespace

std::unique_ptr<Unit> loadIrUnit(IrUnitText source) {
  return std::make_unique<IrUnit>(std::move(source));
}

std::string disassemble(std::string_view bitcode) {
  llvm::LLVMContext context;
  auto module = llvm::parseBitcodeFile(llvm::MemoryBufferRef(bitcode, ""), context);
  if (!module)
    throw std::runtime_error(llvm::toString(module.takeError()));
  std::string text;
  llvm::raw_string_ostream out(text);
  (*module)->print(out, nullptr);
  return text;
}

} // namespace scevd
