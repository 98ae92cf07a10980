#include "analysis/input/outline/syntax/line_kind.h"

#include "analysis/input/outline/syntax/lexer.h"

namespace scevd {
namespace {

EntityKind kindOfAssignment(const Token &name, const Lexer &afterEquals) {
  switch (name.text.front()) {
  case '@':
    return EntityKind::Global;
  case '$':
    return EntityKind::Comdat;
  case '^':
    return EntityKind::Ignored;
  case '!':
    return numberOf(name.text) ? EntityKind::Metadata : EntityKind::NamedMetadata;
  case '%':
    return afterEquals.peek().is("type") ? EntityKind::Type : EntityKind::None;
  default:
    return EntityKind::None;
  }
}

LineKind kindOfKeyword(const Token &word, const Token &second, bool indented) {
  if (second.is(":"))
    return {};
  if (word.is("define"))
    return {EntityKind::Function};
  if (word.is("declare"))
    return {EntityKind::Declaration};
  if (word.is("attributes") && second.isName('#'))
    return {EntityKind::Attributes, second.text};
  if (word.is("target") && (second.is("triple") || second.is("datalayout")))
    return {EntityKind::Target, word.text};
  if (word.is("source_filename"))
    return {EntityKind::SourceFilename};
  if (word.is("module") && second.is("asm"))
    return {EntityKind::ModuleAsm};
  if (!indented && (word.is("uselistorder") || word.is("uselistorder_bb")))
    return {EntityKind::Ignored};
  return {};
}

} // namespace

LineKind classifyLine(std::string_view line) {
  Lexer lexer(line);
  const Token first = lexer.next();
  if (first.kind == TokenKind::Word)
    return kindOfKeyword(first, lexer.next(), lexer.offsetOf(first) > 0);
  if (first.kind == TokenKind::Name && !first.isName('#') && lexer.next().is("="))
    return {kindOfAssignment(first, lexer), first.text};
  return {};
}

} // namespace scevd
