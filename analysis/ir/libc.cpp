#include "analysis/ir/libc.h"

#include "analysis/ir/tags.h"
#include "analysis/ir/trust.h"
#include "analysis/ir/word_list.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Module.h>

namespace scevd {
namespace {

constexpr int none = -1;

/// A routine that writes nothing of the program's but `errno` and one buffer. Arguments go by
/// their positions.
struct Writes {
  llvm::StringLiteral names;
  int buffer = none;
  /// It must be a literal without `%n`.
  int format = none;
  /// It must be `stdout` or `stderr`, since another may be the program's own memory.
  int stream = none;
  bool isOutput = false;
};

constexpr Writes writers[] = {
    {.names = "puts putchar", .isOutput = true},
    {.names = "printf", .format = 0, .isOutput = true},
    {.names = "fprintf", .format = 1, .stream = 0, .isOutput = true},
    {.names = "fputs fputc putc", .stream = 1, .isOutput = true},
    {.names = "fwrite", .stream = 3, .isOutput = true},
    {.names = "fflush", .stream = 0, .isOutput = true},
    {.names = "sprintf", .buffer = 0, .format = 1},
    {.names = "snprintf", .buffer = 0, .format = 2},
    {.names = "strtol strtoul strtoll strtoull strtod strtof strtold", .buffer = 1},
};

/// A result that is never beyond one of the arguments.
struct Returns {
  llvm::StringLiteral names;
  llvm::CmpInst::Predicate predicate;
  unsigned argument;
};

constexpr Returns results[] = {
    {"memchr memrchr strchr strrchr strstr strpbrk", llvm::CmpInst::ICMP_UGE, 0},
    {"fread fwrite", llvm::CmpInst::ICMP_ULE, 2},
    {"strnlen", llvm::CmpInst::ICMP_ULE, 1},
};

template <class Row, std::size_t Size>
const Row *rowFor(const Row (&rows)[Size], llvm::StringRef name) {
  const Row *found =
      llvm::find_if(rows, [&](const Row &each) { return isListed(name, each.names); });
  return found != std::end(rows) ? found : nullptr;
}

bool isHarmlessFormat(const llvm::Value &format) {
  llvm::StringRef text;
  if (!llvm::getConstantStringInfo(&format, text))
    return false;
  while (text.contains('%')) {
    text = text.split('%').second.ltrim("0123456789$#-+ '.*hlLjzZtqIw");
    if (text.starts_with('n'))
      return false;
    text = text.substr(1);
  }
  return true;
}

bool isStandardStream(const llvm::Value &stream) {
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(&stream);
  return load != nullptr && llvm::isa<llvm::GlobalVariable>(load->getPointerOperand()) &&
         llvm::is_contained({"stdout", "stderr"}, load->getPointerOperand()->getName());
}

void describeWrites(llvm::CallBase &call, const Writes &row) {
  // A call by an old-style declaration may have any number of arguments.
  if (std::cmp_less_equal(call.arg_size(), std::max(row.format, row.stream)) ||
      (row.format != none && !isHarmlessFormat(*call.getArgOperand(row.format))) ||
      (row.stream != none && !isStandardStream(*call.getArgOperand(row.stream))))
    return;
  call.setMemoryEffects(llvm::MemoryEffects::inaccessibleOrArgMemOnly());
  call.addFnAttr(llvm::Attribute::get(call.getContext(), setsErrnoAttribute));
  for (const llvm::Use &argument : call.args())
    if (argument->getType()->isPointerTy() &&
        std::cmp_not_equal(argument.getOperandNo(), row.buffer))
      call.addParamAttr(argument.getOperandNo(), llvm::Attribute::ReadOnly);
}

} // namespace

// A unit of IR does not show whether its module hooks the output.
void describeTrusted(llvm::CallBase &call) {
  const llvm::StringRef name = call.getCalledFunction()->getName();
  if (const Writes *row = rowFor(writers, name);
      row != nullptr && (!row->isOutput || (call.getFunction()->hasFnAttribute(Label::Source) &&
                                            !call.hasFnAttr(hookedAttribute))))
    describeWrites(call, *row);
  if (llvm::is_contained({"getchar", "getc", "fgetc"}, name) && call.getType()->isIntegerTy(32))
    call.addRangeRetAttr({llvm::APInt::getAllOnes(32), llvm::APInt(32, 256)});
}

std::optional<Comparison> impliedBy(const Comparison &passed) {
  auto *call = llvm::dyn_cast<llvm::CallBase>(passed.left);
  const Returns *row = call != nullptr && call->getCalledFunction() != nullptr
                           ? rowFor(results, call->getCalledFunction()->getName())
                           : nullptr;
  if (row == nullptr || trustIn(*call) != Trust::Library ||
      std::cmp_less_equal(call->arg_size(), row->argument) ||
      call->getArgOperand(row->argument)->getType() != call->getType() ||
      (call->getType()->isPointerTy() && !(passed.predicate == llvm::CmpInst::ICMP_NE &&
                                           llvm::isa<llvm::ConstantPointerNull>(passed.right))))
    return std::nullopt;
  return Comparison{row->predicate, call, call->getArgOperand(row->argument)};
}

bool isOutput(const llvm::Function &function) {
  const Writes *row = rowFor(writers, function.getName());
  return row != nullptr && row->isOutput;
}

// Without an operating system, the program itself sends each character.
bool hooksOutput(const llvm::Module &module) {
  const auto isUsed = [&](const char *name) { return module.getNamedValue(name) != nullptr; };
  const llvm::Function *write = module.getFunction("write");
  return !module.getTargetTriple().isOSLinux() || (write != nullptr && !write->isDeclaration()) ||
         llvm::any_of(std::array{"fopencookie", "open_memstream", "fmemopen", "setvbuf", "setbuf",
                                 "setbuffer", "register_printf_specifier",
                                 "register_printf_function"},
                      isUsed);
}

} // namespace scevd
