#include "analysis/input/source/frontend/preamble.h"

#include "analysis/input/source/frontend/extensions/extensions.h"
#include "analysis/input/source/frontend/extensions/gcc_types.h"
#include "analysis/input/source/frontend/recent.h"

#include <clang/Frontend/PrecompiledPreamble.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/xxhash.h>

namespace scevd {
namespace {

struct Preamble {
  /// A hash of the command and of the text that it covers.
  std::uint64_t key = 0;
  Stamps stamps;
  Dependencies headers;
  /// Empty if it cannot be used.
  std::optional<clang::PrecompiledPreamble> compiled;
};

/// Where the last of the leading `#include` lines ends, of those that end by `limit`. Clang's own
/// bound takes in the macros and comments after it, and then editing those would cost a rebuild.
unsigned preambleSize(const llvm::MemoryBuffer &buffer, const clang::LangOptions &language,
                      std::size_t limit) {
  llvm::StringRef text = buffer.getBuffer();
  limit = std::min<std::size_t>(limit, clang::ComputePreambleBounds(language, buffer, 0).Size);
  clang::Lexer lexer({}, language, text.begin(), text.begin(), text.end());
  lexer.SetCommentRetentionState(true);
  unsigned size = 0;
  bool isInclude = false;
  bool followsHash = false;
  for (std::size_t end = 0; end <= limit;) {
    clang::Token token;
    lexer.LexFromRawLexer(token);
    if (token.isAtStartOfLine() || token.is(clang::tok::eof)) {
      std::size_t lineEnd = text.find_first_not_of(" \t\r", end);
      if (isInclude && lineEnd < limit && text[lineEnd] == '\n')
        size = lineEnd + 1;
      isInclude = false;
    }
    if (token.is(clang::tok::eof))
      break;
    if (followsHash && token.is(clang::tok::raw_identifier))
      isInclude = token.getRawIdentifier() == "include";
    followsHash = token.isAtStartOfLine() && token.is(clang::tok::hash);
    end = lexer.getCurrentBufferOffset();
  }
  return size;
}

class Watcher : public clang::PreambleCallbacks {
public:
  Watcher(const std::string &subject, const Semantics &semantics)
      : subject_(subject), semantics_(semantics) {}

  void BeforeExecute(clang::CompilerInstance &compiler) override {
    compiler_ = &compiler;
    installExtensions(compiler, semantics_, [](clang::Token &) {});
  }
  void HandleTopLevelDecl(clang::DeclGroupRef group) override {
    losesSighting |= semantics_.family == Family::Gcc &&
                     llvm::any_of(llvm::make_pointee_range(group), asksOfUnusualType);
  }
  void AfterExecute(clang::CompilerInstance &compiler) override {
    losesSighting |= semantics_.family == Family::Gcc && compiler.hasASTContext() &&
                     layoutThatDiffers(compiler.getASTContext());
  }
  std::unique_ptr<clang::PPCallbacks> createPPCallbacks() override {
    return watchInclusions(*compiler_, subject_, inclusions);
  }

  std::vector<clang::FileID> subjects;
  Inclusions inclusions{subjects};
  /// What is seen in types is not written into the preamble.
  bool losesSighting = false;

private:
  const std::string &subject_;
  const Semantics &semantics_;
  clang::CompilerInstance *compiler_ = nullptr;
};

void build(Preamble &preamble, const Invocation &invocation, const llvm::MemoryBuffer &text,
           unsigned size, const std::string &subject, Files &files) {
  clang::CompilerInvocation options(*invocation.options);
  // Or every compile would instantiate anew what the headers themselves use.
  options.getLangOpts().PCHInstantiateTemplates = true;
  clang::DiagnosticConsumer ignored;
  auto diagnostics = clang::CompilerInstance::createDiagnostics(files, options.getDiagnosticOpts(),
                                                                &ignored, false);
  Watcher watcher(subject, invocation.semantics);
  preamble.compiled.reset();
  preamble.stamps = files.record(invocation.command.file, [&] {
    auto built = clang::PrecompiledPreamble::Build(
        options, &text, {size, true}, diagnostics, &files,
        std::make_shared<clang::PCHContainerOperations>(), true, "", watcher);
    if (built && !diagnostics->hasErrorOccurred() && !watcher.inclusions.namesSubjectOrMain &&
        !watcher.losesSighting)
      preamble.compiled = std::move(*built);
  });
  preamble.stamps.erase(subject);
  preamble.headers = std::move(watcher.inclusions.headers);
}

/// Null if the file is to be compiled whole.
const Preamble *findPreamble(const Plan &plan, const llvm::MemoryBuffer &text,
                             const std::string &subject, Files &files) {
  static Recent<std::uint64_t, 64> lastKeys;
  static Recent<Preamble, 4> preambles;

  const Invocation &invocation = plan.invocation;
  // A preamble would lose the method of evaluation, and its constants would not be rounded.
  if (invocation.semantics.hasFloatConstants ||
      invocation.options->getLangOpts().getFPEvalMethod() !=
          clang::LangOptions::FEM_UnsetOnCommandLine)
    return nullptr;
  unsigned size = preambleSize(text, invocation.options->getLangOpts(), plan.subjectOffset);
  if (size == 0 && invocation.options->getPreprocessorOpts().Includes.empty())
    return nullptr;
  const std::uint64_t key =
      llvm::xxh3_64bits(identityOf(invocation) + invocation.semantics.checkout + '\n' +
                        text.getBuffer().take_front(size).str());
  // A file may be read in turns with GCC's macros and with Clang's.
  const std::string name = subject + (invocation.semantics.gcc ? "\n" : "");
  if (std::exchange(lastKeys[name], key) != key)
    return nullptr;
  Preamble &preamble = preambles[name];
  if (std::exchange(preamble.key, key) != key || !files.areUnchanged(preamble.stamps))
    build(preamble, invocation, text, size, subject, files);
  return preamble.compiled ? &preamble : nullptr;
}

} // namespace

std::unique_ptr<clang::CompilerInstance>
makeCompilerWithPreamble(const Plan &plan, const std::string &subject, Files &files,
                         clang::DiagnosticConsumer &diagnostics, Dependencies &dependencies) {
  auto text = files.getBufferForFile(plan.invocation.command.file, -1, true, true);
  const Preamble *preamble = text ? findPreamble(plan, **text, subject, files) : nullptr;
  if (!preamble)
    return makeCompiler(plan.invocation, files, diagnostics);

  dependencies.insert(preamble->headers.begin(), preamble->headers.end());
  auto options = std::make_shared<clang::CompilerInvocation>(*plan.invocation.options);
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> withPreamble(&files);
  // The compiler frees the text.
  preamble->compiled->AddImplicitPreamble(*options, withPreamble, text->release());
  return makeCompiler(std::move(options), std::move(withPreamble), diagnostics);
}

} // namespace scevd
