#include "server/documents/file_kind.h"

#include "analysis/input/outline/syntax/lexer.h"
#include "protocol/rpc_error.h"

#include <algorithm>
#include <array>

namespace scevd {
namespace {

bool isSourceName(std::string_view name) {
  constexpr std::array extensions{".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx"};
  return std::ranges::any_of(extensions, [&](const char *end) { return name.ends_with(end); });
}

/// Whether the first line, as LF ends it, is really several that end in CR.
bool hasCrLineEndings(std::string_view text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  return line.find_first_not_of('\r', line.find('\r')) != std::string_view::npos;
}

/// Why the text is not IR; null if it may be.
const char *objectionTo(std::string_view name, const Outline &outline) {
  constexpr std::size_t sniffedBytes = 4096;
  const Section &first = outline[0];
  const bool hasEntities = outline.sections().size() > 1 || first.kind() != EntityKind::None;
  if (!hasEntities && !Lexer(first.text()).nextOrComment())
    return "is empty";
  if (isSourceName(name))
    return "is C or C++ source, not LLVM IR; compile it with 'clang -O1 -g -S -emit-llvm' first";
  if (first.text().substr(0, sniffedBytes).find('\0') != std::string_view::npos)
    return "is a binary file, and neither LLVM IR nor bitcode";
  if (hasCrLineEndings(first.text().substr(0, sniffedBytes)))
    return "has lines that end in CR alone; convert them to LF or CRLF";
  if (!hasEntities && !name.ends_with(".ll"))
    return "is neither LLVM IR nor bitcode";
  return nullptr;
}

} // namespace

bool isBitcode(std::string_view bytes) {
  return bytes.starts_with("BC\xC0\xDE") || bytes.starts_with("\xDE\xC0\x17\x0B");
}

void requireIr(const std::string &name, const Outline &outline) {
  if (const char *objection = objectionTo(name, outline))
    throw RpcError(ErrorCode::InvalidParams, name + " " + objection);
}

} // namespace scevd
