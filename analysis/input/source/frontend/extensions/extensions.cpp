#include "analysis/input/source/frontend/extensions/extensions.h"

#include "analysis/input/source/frontend/extensions/declarations.h"
#include "analysis/input/source/frontend/extensions/directives.h"
#include "analysis/input/source/frontend/extensions/gcc_macros.h"
#include "analysis/input/source/frontend/extensions/gcc_text.h"
#include "analysis/input/source/frontend/extensions/gcc_types.h"

#include "analysis/model/paths.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclGroup.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace scevd {
namespace {

using namespace clang;

std::string macroFor(Sighting sighting) {
  return "__scevd_sighting_" + std::to_string(static_cast<int>(sighting));
}

StringRef textOf(const Token &token) {
  if (token.isLiteral() && token.getLiteralData() != nullptr)
    return {token.getLiteralData(), token.getLength()};
  return token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : "";
}

/// Whether the argument of GCC's `optimize` or `target` may change how floats are rounded.
bool loosensFloats(const Token &token) {
  static const llvm::Regex options("fast|math|fp-contract|precision|fma|avx512|arch=|no-sse");
  return token.is(tok::string_literal) && options.match(textOf(token));
}

class GccOptionsPragma final : public PragmaHandler {
public:
  using PragmaHandler::PragmaHandler;

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer, Token &token) override {
    for (; token.isNot(tok::eod); preprocessor.Lex(token))
      if (loosensFloats(token))
        noteSighting(preprocessor, Sighting::FloatPragma, token.getLocation());
  }
};

/// Sees each token on its way to the parser.
class TokenWatcher {
public:
  TokenWatcher(CompilerInstance &compiler, const Semantics &semantics)
      : compiler_(compiler), semantics_(semantics) {}

  void operator()(const Token &token) {
    if (token.is(tok::annot_pragma_captured))
      note(Sighting::Outlining, token);
    if (token.isAnnotation())
      return;
    if (token.isLiteral())
      checkLiteral(token);
    checkForCheckout(token);
    if (!semantics_.openMp.empty() && previous_ == "omp" &&
        token.isOneOf(tok::coloncolon, tok::colon))
      isInOmp_ = true;
    else if (std::exchange(isInOmp_, false) &&
             llvm::is_contained({"directive", "sequence", "decl"}, textOf(token)))
      note(Sighting::OpenMpAttribute, token);
    if (semantics_.hasUnsignedBitFields && endsMember_)
      unsignOpenRecord(compiler_);
    endsMember_ = token.isOneOf(tok::semi, tok::comma);
    previous_ = token.is(tok::identifier) ? textOf(token) : "";
    if (semantics_.family == Family::Gcc)
      gcc_.see(token, compiler_.getPreprocessor());
    if (semantics_.family == Family::Gcc && token.is(tok::r_brace) && compiler_.hasSema() &&
        wasRepacked(compiler_.getSema()))
      note(Sighting::LayoutPragma, token);
    isInOptimize_ = previous_ == "optimize" || previous_ == "__optimize__" ||
                    (isInOptimize_ && token.isOneOf(tok::l_paren, tok::string_literal, tok::comma));
  }

private:
  void note(Sighting sighting, const Token &token) {
    noteSighting(compiler_.getPreprocessor(), sighting, token.getLocation());
  }

  [[nodiscard]] bool isInstalledText(const Token &token) const {
    const SourceManager &sources = compiler_.getSourceManager();
    return isInstalled(sources.getFilename(sources.getSpellingLoc(token.getLocation())));
  }

  /// A failed assertion only prints its arguments, and never returns.
  void checkForCheckout(const Token &token) {
    if (token.is(tok::l_paren) &&
        (depthInAssertion_ > 0 || (previous_ == "__assert_fail" && isInstalledText(token))))
      ++depthInAssertion_;
    else if (depthInAssertion_ > 0)
      depthInAssertion_ -= token.is(tok::r_paren) ? 1 : 0;
    else if (token.isOneOf(tok::kw___builtin_FILE, tok::kw___builtin_source_location) ||
             (token.is(tok::kw___PRETTY_FUNCTION__) && compiler_.getLangOpts().CPlusPlus &&
              !isInstalledText(token)) ||
             (tok::isStringLiteral(token.getKind()) && textOf(token).contains(semantics_.checkout)))
      note(Sighting::CheckoutPath, token);
  }

  void checkLiteral(const Token &token) {
    if (isInOptimize_ && semantics_.family == Family::Gcc && loosensFloats(token))
      note(Sighting::FloatPragma, token);
    if (!semantics_.inputCharset.empty() && !llvm::isASCII(textOf(token)))
      note(Sighting::ForeignLiteral, token);
    if (!semantics_.wideCharset.empty() &&
        token.isOneOf(tok::wide_string_literal, tok::wide_char_constant) &&
        !compiler_.getSourceManager().isInSystemHeader(token.getLocation()))
      note(Sighting::WideLiteral, token);
  }

  CompilerInstance &compiler_;
  const Semantics &semantics_;
  /// The last token, if it was an identifier.
  StringRef previous_;
  GccTokens gcc_;
  int depthInAssertion_ = 0;
  bool isInOmp_ = false;
  bool isInOptimize_ = false;
  bool endsMember_ = false;
};

class ExtensionConsumer final : public ASTConsumer {
public:
  ExtensionConsumer(CompilerInstance &compiler, const Semantics &semantics)
      : compiler_(compiler), semantics_(semantics) {}

  /// The watcher misses a record in a method, whose tokens the parser puts by until the class ends.
  void HandleTagDeclDefinition(TagDecl *record) override {
    if (semantics_.hasUnsignedBitFields)
      unsignBitFields(*record);
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group) {
      if (semantics_.hasFloatConstants)
        roundFloatConstants(*declaration);
      if (semantics_.family == Family::Gcc && asksOfUnusualType(*declaration))
        noteSighting(compiler_.getPreprocessor(), Sighting::UnusualType, {});
    }
    return true;
  }

  void HandleTranslationUnit(ASTContext &context) override {
    compiler_.getLangOpts().Sanitize.clear();
    if (semantics_.family == Family::Gcc)
      if (const std::optional<Sighting> layout = layoutThatDiffers(context))
        noteSighting(compiler_.getPreprocessor(), *layout, {});
  }

private:
  CompilerInstance &compiler_;
  const Semantics &semantics_;
};

} // namespace

void noteSighting(Preprocessor &preprocessor, Sighting sighting, SourceLocation at) {
  if (wasSighted(preprocessor, sighting))
    return;
  MacroInfo *macro = preprocessor.AllocateMacroInfo(preprocessor.getSourceManager().getFileLoc(at));
  macro->setDefinitionEndLoc(macro->getDefinitionLoc());
  preprocessor.appendDefMacroDirective(preprocessor.getIdentifierInfo(macroFor(sighting)), macro);
}

bool wasSighted(Preprocessor &preprocessor, Sighting sighting) {
  return preprocessor.isMacroDefined(macroFor(sighting));
}

std::string placeOf(Preprocessor &preprocessor, Sighting sighting) {
  const PresumedLoc place = preprocessor.getSourceManager().getPresumedLoc(
      preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(macroFor(sighting)))
          ->getDefinitionLoc());
  return place.isValid() ? place.getFilename() + (":" + std::to_string(place.getLine()))
                         : "the text";
}

void installExtensions(CompilerInstance &compiler, const Semantics &semantics,
                       std::function<void(Token &)> then) {
  Preprocessor &preprocessor = compiler.getPreprocessor();
  // The watcher is given the very token that the parser is about to get.
  preprocessor.setTokenWatcher([watch = TokenWatcher(compiler, semantics),
                                then = std::move(then)](const Token &token) mutable {
    watch(token);
    then(const_cast<Token &>(token));
  });
  if (semantics.family == Family::Gcc) {
    for (const char *name : {"optimize", "target"})
      preprocessor.AddPragmaHandler("GCC", new GccOptionsPragma(name));
    watchGccDirectives(preprocessor, semantics);
  }
  if (semantics.gcc)
    followGccMacros(preprocessor);
  installDirectives(compiler, semantics);
}

std::unique_ptr<ASTConsumer> makeExtensionConsumer(CompilerInstance &compiler,
                                                   const Semantics &semantics) {
  return std::make_unique<ExtensionConsumer>(compiler, semantics);
}

} // namespace scevd
