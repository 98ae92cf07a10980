#include "analysis/input/source/ast/source_text.h"

#include <clang/AST/Expr.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

std::string oneShortLine(llvm::StringRef text) {
  constexpr std::size_t longest = 72;
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text.take_front(8 * longest), words);
  std::string line = llvm::join(words, " ");
  if (line.size() <= longest)
    return line;
  const std::size_t blank = line.rfind(' ', longest);
  return line.substr(0, blank == std::string::npos ? longest : blank) + " …";
}

} // namespace

SourceText::SourceText(const clang::FunctionDecl &function)
    : context_(function.getASTContext()), sources_(context_.getSourceManager()) {
  const clang::SourceRange body = function.getBody()->getSourceRange();
  file_ = sources_.getFileID(sources_.getFileLoc(body.getBegin()));
  clang::CharSourceRange text = inFile({function.getInnerLocStart(), body.getEnd()});
  if (text.isInvalid())
    text = inFile(body);
  if (text.isInvalid())
    text = inFile(body.getBegin());
  if (text.isValid())
    whole_ = {positionOf(text.getBegin()), positionOf(text.getEnd())};
}

clang::CharSourceRange SourceText::inFile(clang::SourceRange tokens) const {
  if (tokens.isInvalid())
    return {};
  clang::SourceLocation begin = sources_.getFileLoc(tokens.getBegin());
  clang::SourceLocation end = tokens.getEnd();
  while (end.isMacroID())
    end = sources_.isMacroArgExpansion(end) ? sources_.getImmediateSpellingLoc(end)
                                            : sources_.getImmediateExpansionRange(end).getEnd();
  if (end < begin) { // A macro put its arguments in another order.
    begin = sources_.getExpansionLoc(tokens.getBegin());
    end = sources_.getExpansionRange(tokens.getEnd()).getEnd();
  }
  // Text that is included in the middle of the function stands at its `#include`.
  for (clang::SourceLocation *place : {&begin, &end})
    while (place->isValid() && !sources_.isInFileID(*place, file_))
      *place = sources_.getFileLoc(sources_.getIncludeLoc(sources_.getFileID(*place)));
  if (begin.isInvalid() || end < begin)
    return {};
  const unsigned length = clang::Lexer::MeasureTokenLength(end, sources_, context_.getLangOpts());
  return clang::CharSourceRange::getCharRange(begin,
                                              end.getLocWithOffset(static_cast<int>(length)));
}

Position SourceText::positionOf(clang::SourceLocation place) const {
  const unsigned offset = sources_.getFileOffset(place);
  Position position{sources_.getLineNumber(file_, offset) - 1,
                    sources_.getColumnNumber(file_, offset) - 1};
  if (constexpr llvm::StringLiteral mark = "\xEF\xBB\xBF";
      position.line == 0 && sources_.getBufferData(file_).starts_with(mark))
    position.character -= mark.size();
  return position;
}

Range SourceText::toFile(Range range) const {
  range.start.line += whole_.start.line;
  range.end.line += whole_.start.line;
  return range;
}

std::optional<Range> SourceText::rangeOf(clang::SourceRange tokens) const {
  const clang::CharSourceRange text = inFile(tokens);
  if (text.isInvalid())
    return std::nullopt;
  Range range{positionOf(text.getBegin()), positionOf(text.getEnd())};
  if (range.start.line < whole_.start.line || range.start.line > whole_.end.line)
    return std::nullopt;
  range.start.line -= whole_.start.line;
  range.end.line -= whole_.start.line;
  return range;
}

std::string SourceText::textAt(clang::SourceRange tokens) const {
  return oneShortLine(
      clang::Lexer::getSourceText(inFile(tokens), sources_, context_.getLangOpts()));
}

std::string SourceText::textOf(const clang::Expr &expression) const {
  // A macro's parentheses are part of what its name stands for.
  std::string text;
  for (const clang::Expr *part = &expression; part != nullptr;) {
    const llvm::StringRef written =
        clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(part->getSourceRange()),
                                    sources_, context_.getLangOpts());
    text = written.empty() ? text : written;
    const auto *around = llvm::dyn_cast<clang::ParenExpr>(part);
    part = around != nullptr ? around->getSubExpr() : nullptr;
  }
  if (text.empty()) {
    llvm::raw_string_ostream out(text);
    expression.IgnoreParens()->printPretty(out, nullptr, context_.getPrintingPolicy());
  }
  if (text.ends_with("->")) // A call of that operator.
    text.resize(text.size() - 2);
  return oneShortLine(text);
}

} // namespace scevd
