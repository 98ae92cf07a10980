#include "analysis/input/source/frontend/extensions/gcc_text.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Regex.h>

namespace scevd {
namespace {

using namespace clang;

class ByteOrderPragma final : public PragmaHandler {
public:
  ByteOrderPragma() : PragmaHandler("scalar_storage_order") {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer, Token &token) override {
    noteSighting(preprocessor, Sighting::ByteOrder, token.getLocation());
  }
};

class DirectiveWatcher final : public PPCallbacks {
public:
  DirectiveWatcher(Preprocessor &preprocessor, const Semantics &semantics)
      : preprocessor_(preprocessor), semantics_(semantics) {}

  void PragmaDirective(SourceLocation at, PragmaIntroducerKind) override {
    static const llvm::Regex target("^(# *pragma +|_Pragma *\\( *\")GCC +target");
    static const llvm::Regex ofLayout(
        R"(^(# *pragma +|_Pragma *\( *")(options +align|align *[=(]|ms_struct|GCC +optimize.*(short-enums|pack-struct)))");
    static const llvm::Regex packedByName(
        "^(# *pragma +|_Pragma *\\( *\")pack *\\( *(push *, *)?([A-Za-z_][A-Za-z_0-9]*)");
    const StringRef line = lineFrom(at);
    llvm::SmallVector<StringRef> parts;
    if (target.match(line))
      noteSighting(preprocessor_, Sighting::TargetPragma, at);
    if (ofLayout.match(line))
      noteSighting(preprocessor_, Sighting::LayoutPragma, at);
    if (packedByName.match(line, &parts) && preprocessor_.isMacroDefined(parts.back()))
      noteSighting(preprocessor_, Sighting::PackedByMacro, at);
  }

  void If(SourceLocation at, SourceRange, ConditionValueKind) override { checkCondition(at); }
  void Elif(SourceLocation at, SourceRange, ConditionValueKind, SourceLocation) override {
    checkCondition(at);
  }
  void Ifdef(SourceLocation at, const Token &, const MacroDefinition &) override {
    checkCondition(at);
  }
  void Ifndef(SourceLocation at, const Token &, const MacroDefinition &) override {
    checkCondition(at);
  }
  void Defined(const Token &name, const MacroDefinition &, SourceRange) override {
    checkCondition(name.getLocation());
  }

private:
  /// Empty in a system header, which is written for both compilers.
  [[nodiscard]] StringRef lineFrom(SourceLocation at) const {
    const SourceManager &sources = preprocessor_.getSourceManager();
    if (at.isInvalid() || sources.isInSystemHeader(at))
      return "";
    const auto [file, offset] = sources.getDecomposedSpellingLoc(at);
    return sources.getBufferData(file).drop_front(offset).split('\n').first;
  }

  void checkCondition(SourceLocation at) {
    static const llvm::Regex feature(
        "__(AVX|SSE|SSSE|MMX|FMA|F16C|BMI|POPCNT|LZCNT|AES|VAES|V?PCLMUL|SHA|GFNI|ADX|CRC32|AMX|"
        "MOVBE|RDRND|RDSEED|XOP|ARM_|thumb|ALTIVEC|VSX|POWER|VX__|riscv_|tune_)");
    if (wasSighted(preprocessor_, Sighting::TargetPragma) && feature.match(lineFrom(at)))
      noteSighting(preprocessor_, Sighting::TargetMacro, at);
    if (semantics_.hasConcepts && lineFrom(at).contains("__cpp_concepts"))
      noteSighting(preprocessor_, Sighting::ConceptsMacro, at);
  }

  Preprocessor &preprocessor_;
  const Semantics &semantics_;
};

} // namespace

void watchGccDirectives(Preprocessor &preprocessor, const Semantics &semantics) {
  preprocessor.AddPragmaHandler(new ByteOrderPragma);
  preprocessor.addPPCallbacks(std::make_unique<DirectiveWatcher>(preprocessor, semantics));
}

void GccTokens::see(const Token &token, Preprocessor &preprocessor) {
  const StringRef word = token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : "";
  const bool namesAttribute = attributeDepth_ == 2 || scopeSeen_ == 2;
  if (namesAttribute && word.trim('_') == "scalar_storage_order")
    noteSighting(preprocessor, Sighting::ByteOrder, token.getLocation());
  if (namesAttribute && word.trim('_') == "copy")
    noteSighting(preprocessor, Sighting::CopyAttribute, token.getLocation());
  if (namesAttribute && word.trim('_') == "ext_vector_type" &&
      !preprocessor.getSourceManager().isInSystemHeader(token.getLocation()))
    noteSighting(preprocessor, Sighting::ClangVector, token.getLocation());
  if (followsSizeof_ && token.is(tok::kw___PRETTY_FUNCTION__))
    noteSighting(preprocessor, Sighting::SignatureSize, token.getLocation());

  if (token.is(tok::kw___attribute))
    attributeDepth_ = 0;
  else if (attributeDepth_ >= 0 && token.is(tok::l_paren))
    ++attributeDepth_;
  else if (attributeDepth_ >= 0 && token.is(tok::r_paren))
    attributeDepth_ = attributeDepth_ > 1 ? attributeDepth_ - 1 : -1;
  scopeSeen_ = word.trim('_') == "gnu" ? 1 : (scopeSeen_ == 1 && token.is(tok::coloncolon) ? 2 : 0);
  followsSizeof_ = token.is(tok::kw_sizeof) || (followsSizeof_ && token.is(tok::l_paren));
}

} // namespace scevd
