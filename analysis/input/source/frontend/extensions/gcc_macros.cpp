#include "analysis/input/source/frontend/extensions/gcc_macros.h"

#include "analysis/input/source/frontend/extensions/extensions.h"
#include "analysis/model/paths.h"

#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/FormatVariadic.h>

namespace scevd {
namespace {

using namespace clang;

constexpr llvm::StringLiteral waiting = "__scevd_waiting";
/// Defined while GCC's are in force. As a macro, a preamble remembers it.
constexpr llvm::StringLiteral marker = "__scevd_as_gcc";
constexpr llvm::StringLiteral names[] = {marker,
                                         "__GNUC__",
                                         "__GNUC_MINOR__",
                                         "__GNUC_PATCHLEVEL__",
                                         "__GNUG__",
                                         "__VERSION__",
                                         "__clang__",
                                         "__llvm__",
                                         "__clang_major__",
                                         "__clang_minor__",
                                         "__clang_patchlevel__",
                                         "__clang_version__",
                                         "__clang_literal_encoding__",
                                         "__clang_wide_literal_encoding__"};

/// What tells the folders of the C and C++ libraries from others behind `-isystem`.
constexpr llvm::StringLiteral signsOfToolchain[] = {"stdio.h", "stdarg.h", "cstddef", "bits"};

class MacroExchange final : public PPCallbacks {
public:
  explicit MacroExchange(Preprocessor &preprocessor) : preprocessor_(preprocessor) {
    // What the flags define or undefine holds everywhere.
    for (const StringRef name : names)
      if (llvm::none_of(preprocessor.getPreprocessorOpts().Macros, [&](const auto &given) {
            return StringRef(given.first).split('=').first == name;
          }))
        exchanged_.push_back(name);
    for (const auto &folder : preprocessor.getHeaderSearchInfo().getHeaderSearchOpts().UserEntries)
      if (folder.Group > frontend::Angled && !isInstalled(folder.Path + "/") &&
          llvm::any_of(signsOfToolchain, [&](StringRef sign) {
            return preprocessor.getFileManager().getVirtualFileSystem().exists(folder.Path + "/" +
                                                                               sign);
          }))
        ofToolchain_.push_back(folder.Path + "/");
  }

  void LexedFileChanged(FileID id, LexedFileChangeReason reason, SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    const SourceManager &sources = preprocessor_.getSourceManager();
    const OptionalFileEntryRef file = sources.getFileEntryRefForID(id);
    const bool isMain = id == sources.getMainFileID();
    // The predefines are entered just after the main file, and left before its first token.
    if (!file || (isMain && reason == LexedFileChangeReason::EnterFile))
      return;
    const bool isOwn = isMain || !isOfToolchain(file->getName());
    if (isOwn != preprocessor_.isMacroDefined(marker))
      for (const StringRef name : exchanged_)
        exchange(name, sources.getLocForStartOfFile(id));
  }

  void MacroExpands(const Token &name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    if (noteUse(name) && name.getIdentifierInfo()->getName().starts_with("__GNU"))
      noteSighting(preprocessor_, Sighting::CompilerVersion, name.getLocation());
  }
  void Defined(const Token &name, const MacroDefinition &, SourceRange) override { noteUse(name); }
  void Ifdef(SourceLocation, const Token &name, const MacroDefinition &) override { noteUse(name); }
  void Ifndef(SourceLocation, const Token &name, const MacroDefinition &) override {
    noteUse(name);
  }
  /// No callback tells of a name that is undefined, and so counts as 0.
  void If(SourceLocation at, SourceRange, ConditionValueKind) override { checkCondition(at); }
  void Elif(SourceLocation at, SourceRange, ConditionValueKind, SourceLocation) override {
    checkCondition(at);
  }

private:
  [[nodiscard]] bool isOfToolchain(StringRef file) const {
    return isInstalled(file) ||
           llvm::any_of(ofToolchain_, [&](StringRef folder) { return file.starts_with(folder); });
  }

  void checkCondition(SourceLocation at) {
    const auto [file, offset] = preprocessor_.getSourceManager().getDecomposedSpellingLoc(at);
    const StringRef rest = preprocessor_.getSourceManager().getBufferData(file).drop_front(offset);
    if (rest.split('\n').first.contains("__clang") && preprocessor_.isMacroDefined(marker))
      noteSighting(preprocessor_, Sighting::CompilerMacro, at);
  }

  bool noteUse(const Token &token) {
    const bool isUsed = llvm::is_contained(exchanged_, token.getIdentifierInfo()->getName()) &&
                        preprocessor_.isMacroDefined(marker);
    if (isUsed)
      noteSighting(preprocessor_, Sighting::CompilerMacro, token.getLocation());
    return isUsed;
  }

  void exchange(StringRef name, SourceLocation at) {
    IdentifierInfo *inForce = preprocessor_.getIdentifierInfo(name);
    IdentifierInfo *other = preprocessor_.getIdentifierInfo((waiting + name).str());
    MacroInfo *earlier = preprocessor_.getMacroInfo(inForce);
    define(inForce, preprocessor_.getMacroInfo(other), at);
    define(other, earlier, at);
  }

  void define(IdentifierInfo *name, MacroInfo *definition, SourceLocation at) {
    if (definition != nullptr)
      preprocessor_.appendDefMacroDirective(name, definition, at);
    else if (name->hasMacroDefinition())
      preprocessor_.appendMacroDirective(name, new (preprocessor_.getPreprocessorAllocator())
                                                   UndefMacroDirective(at));
  }

  Preprocessor &preprocessor_;
  std::vector<StringRef> exchanged_;
  std::vector<std::string> ofToolchain_;
};

} // namespace

std::vector<std::string> gccMacrosInWaiting(const GccVersion &version, bool isCxx) {
  const auto numbered = [](StringRef name, unsigned value) {
    return (waiting + name + "=" + llvm::Twine(value)).str();
  };
  std::vector<std::string> macros{numbered(marker, 1), numbered("__GNUC__", version.major),
                                  numbered("__GNUC_MINOR__", version.minor),
                                  numbered("__GNUC_PATCHLEVEL__", version.patch),
                                  llvm::formatv(R"({0}__VERSION__="{1}.{2}.{3}")", waiting,
                                                version.major, version.minor, version.patch)};
  if (isCxx)
    macros.push_back(numbered("__GNUG__", version.major));
  return macros;
}

void followGccMacros(Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<MacroExchange>(preprocessor));
}

} // namespace scevd
