#include "analysis/input/source/frontend/injection.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>

namespace scevd {

using clang::SourceLocation;
using clang::Token;

Anchor::Anchor(SourceLocation token, const clang::SourceManager &sources) {
  const auto at = [&](SourceLocation place) {
    return std::pair(sources.getFileOffset(place), sources.getFilename(place).str());
  };
  expansion = at(sources.getExpansionLoc(token));
  spelling = at(sources.getSpellingLoc(token));
}

Injector::Injector(clang::Preprocessor &preprocessor, std::vector<Injection> &injections)
    : preprocessor_(preprocessor), injections_(injections) {
  for (const Injection &each : injections)
    if (each.error.empty())
      offsets_.insert(each.anchor.expansion.first);
}

// The tokens seem to come from a macro that is used at the anchor.
void Injector::append(std::size_t injection, SourceLocation place, std::vector<Token> &tokens) {
  clang::SourceManager &sources = preprocessor_.getSourceManager();
  const clang::FileID file = sources.createFileID(
      llvm::MemoryBuffer::getMemBufferCopy(injections_[injection].text, "<fact>"));
  byFile_[file] = injection;
  clang::Lexer lexer(file, sources.getBufferOrFake(file), sources, preprocessor_.getLangOpts());
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    if (token.is(clang::tok::raw_identifier))
      preprocessor_.LookUpIdentifierInfo(token);
    token.setLocation(
        sources.createExpansionLoc(token.getLocation(), place, place, token.getLength()));
    tokens.push_back(token);
  }
}

void Injector::see(Token &token) {
  const clang::SourceManager &sources = preprocessor_.getSourceManager();
  const SourceLocation place = token.getLocation();
  if (offsets_.empty() || place.isInvalid() ||
      !offsets_.contains(sources.getFileOffset(sources.getExpansionLoc(place))))
    return;
  const Anchor anchor(place, sources);
  std::vector<Token> tokens;
  const auto appendAll = [&](bool follows) {
    for (const auto [index, each] : llvm::enumerate(injections_))
      if (each.anchor == anchor && each.follows == follows && each.error.empty())
        append(index, place, tokens);
  };
  appendAll(false);
  tokens.push_back(token);
  tokens.back().setFlag(Token::IsReinjected);
  if (!token.isAnnotation())
    tokens.back().setFlag(Token::DisableExpand);
  appendAll(true);
  if (tokens.size() == 1)
    return;
  token = tokens.front();
  preprocessor_.EnterTokenStream(
      llvm::ArrayRef(streams_.emplace_back(std::move(tokens))).drop_front(),
      /*DisableMacroExpansion=*/false, /*IsReinject=*/false);
}

void Injector::note(const clang::Diagnostic &error) {
  const clang::SourceManager &sources = preprocessor_.getSourceManager();
  for (SourceLocation place = error.getLocation(); place.isMacroID();
       place = sources.getImmediateMacroCallerLoc(place))
    if (const auto own = byFile_.find(sources.getFileID(sources.getSpellingLoc(place)));
        own != byFile_.end()) {
      llvm::SmallString<128> message;
      error.FormatDiagnostic(message);
      if (std::string &first = injections_[own->second].error; first.empty())
        first = message.str();
      return;
    }
}

} // namespace scevd
