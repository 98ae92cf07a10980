#include "analysis/input/source/facts/fact_file.h"

#include "analysis/input/comments/fact_comments.h"

#include <toml++/toml.h>

namespace scevd {
namespace {

struct Malformed {
  std::uint32_t line;
  std::string text;
};

std::string textOf(const toml::key &key, const toml::node &value) {
  if (const auto *number = value.as_integer(); number != nullptr && key == "expr")
    return std::to_string(number->get());
  if (const auto *text = value.as_string(); text != nullptr && !text->get().empty())
    return text->get();
  throw Malformed{key.source().begin.line,
                  "'" + std::string(key.str()) + "' must be a string that is not empty"};
}

FactEntry entryOf(FactKind kind, const toml::table &table) {
  const std::uint32_t line = table.source().begin.line;
  FactEntry entry{{.kind = kind, .source = "scevd.toml:" + std::to_string(line)}, line - 1};
  const std::string name = "[[" + std::string(factVerbs[static_cast<std::size_t>(kind)]) + "]]";
  std::map<std::string_view, std::string *> members{
      {"reason", &entry.fact.reason}, {"function", &entry.function}, {"path", &entry.path}};
  if (takesExpression(kind))
    members["expr"] = &entry.fact.expression;
  if (kind != FactKind::Assume)
    members.insert({{"macro", &entry.macro}, {"loop", &entry.loop}});
  for (const auto &[key, value] : table) {
    const auto member = members.find(key.str());
    if (member == members.end())
      throw Malformed{key.source().begin.line,
                      name + " has no key '" + std::string(key.str()) + "'"};
    *member->second = textOf(key, value);
  }
  if (takesExpression(kind) ? entry.fact.expression.empty() : entry.fact.reason.empty())
    throw Malformed{line,
                    name + (takesExpression(kind) ? " needs an 'expr'" : " needs a 'reason'")};
  if (entry.macro.empty() && entry.function.empty() && entry.path.empty())
    throw Malformed{line, name + (kind == FactKind::Assume
                                      ? " needs a 'function' or a 'path'"
                                      : " needs a 'macro', a 'function' or a 'path'")};
  if (kind == FactKind::Bound)
    entry.fact.constant = asDigits(entry.fact.expression);
  return entry;
}

std::vector<FactEntry> entriesOf(const toml::table &root) {
  if (root["version"] != 1) {
    const toml::node *version = root.get("version");
    throw Malformed{version != nullptr ? version->source().begin.line : 1,
                    "it must say 'version = 1', the one that this scevd reads"};
  }
  std::vector<FactEntry> entries;
  for (const auto &[key, value] : root) {
    if (key == "version")
      continue;
    const auto *verb = std::ranges::find(factVerbs, key.str());
    if (verb == std::end(factVerbs) || !value.is_array_of_tables())
      throw Malformed{
          key.source().begin.line,
          "'" + std::string(key.str()) +
              "' is none of [[accept]], [[assume]], [[bound]], [[forever]] and [[stable]]"};
    for (const toml::node &each : *value.as_array())
      entries.push_back(entryOf(static_cast<FactKind>(verb - factVerbs), *each.as_table()));
  }
  std::ranges::sort(entries, {}, &FactEntry::line);
  return entries;
}

} // namespace

std::vector<FactEntry> readFactFile(const FactFile &file, std::vector<Problem> &problems) {
  Malformed fault{1, "it cannot be read: " + file.error};
  try {
    if (file.error.empty())
      return entriesOf(toml::parse(file.text));
  } catch (const toml::parse_error &error) {
    fault = {error.source().begin.line, std::string(error.description())};
  } catch (const Malformed &malformed) {
    fault = malformed;
  }
  problems.push_back(
      {.code = Code::BadFact,
       .text = "in " + file.path + ":" + std::to_string(fault.line) + ": " + fault.text,
       .range = Range()});
  return {};
}

} // namespace scevd
