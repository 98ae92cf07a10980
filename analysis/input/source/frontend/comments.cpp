#include "analysis/input/source/frontend/comments.h"

#include <clang/Lex/Lexer.h>

namespace scevd {

std::vector<SourceComment> commentsOf(clang::FileID file, const clang::SourceManager &sources,
                                      const clang::LangOptions &language) {
  constexpr llvm::StringLiteral marker = "scevd:";
  std::vector<SourceComment> found;
  const llvm::StringRef text = sources.getBufferData(file);
  if (!text.contains(marker))
    return found;
  clang::Lexer lexer(file, sources.getBufferOrFake(file), sources, language);
  lexer.SetCommentRetentionState(true);
  std::size_t placed = 0;
  bool followsCode = false;
  bool isInPragma = false;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    const llvm::StringRef rest = text.drop_front(sources.getFileOffset(token.getLocation()));
    const llvm::StringRef spelling = rest.take_front(token.getLength());
    if (token.isAtStartOfLine())
      followsCode = isInPragma = false;
    // In a macro's definition, a token takes in the backslash that ends the line before it.
    const std::size_t start =
        text.size() - rest.size() + spelling.size() - spelling.ltrim("\\\r\n").size();
    if (text.take_front(start).rtrim(" \t").ends_with("\n"))
      followsCode = followsCode && token.isNot(clang::tok::comment);
    const auto line = [&] { return sources.getLineNumber(file, start) - 1; };
    isInPragma |= !followsCode && token.is(clang::tok::hash) &&
                  rest.drop_front(token.getLength()).ltrim(" \t").starts_with("pragma");
    if (token.is(clang::tok::comment)) {
      if (spelling.contains(marker))
        found.push_back({line(), spelling.ltrim("\\\r\n").str(), followsCode});
    } else if (!isInPragma) {
      followsCode = true;
      for (; placed < found.size(); ++placed) {
        found[placed].codeLine = line();
        found[placed].isAboveLoopKeyword =
            llvm::is_contained({"for", "while", "do"}, spelling.ltrim("\\\r\n"));
      }
    }
  }
  return found;
}

} // namespace scevd
