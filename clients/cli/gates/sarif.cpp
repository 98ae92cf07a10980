#include "clients/cli/gates/sarif.h"

#include "clients/cli/gates/ci.h"
#include "clients/cli/terminal/text.h"
#include "protocol/uri.h"

#include <nlohmann/json.hpp>

namespace scevd::cli::sarif {
namespace {

constexpr const char *baseId = "SRCROOT";

std::string baseUri() { return pathToUri(repositoryRoot() / ""); }

} // namespace

// Braces would be placeholders, and `[a](b)` a link.
Json message(std::string_view text) {
  const bool hasLink = text.find("](") != std::string_view::npos;
  std::string escaped;
  for (const char letter : printable(text)) {
    if (letter == '{' || letter == '}')
      escaped += letter;
    else if (hasLink && (letter == '[' || letter == ']' || letter == '\\'))
      escaped += '\\';
    escaped += letter;
  }
  return {{"text", escaped}};
}

Json locationOf(const std::filesystem::path &file, const std::optional<Range> &range) {
  const std::string uri = pathToUri(file);
  const std::string base = baseUri();
  Json place{{"artifactLocation",
              uri.starts_with(base) ? Json{{"uri", uri.substr(base.size())}, {"uriBaseId", baseId}}
                                    : Json{{"uri", uri}}}};
  if (range)
    place["region"] = {{"startLine", range->start.line + 1}};
  if (range && range->start != range->end)
    place["region"].update({{"startColumn", range->start.character + 1},
                            {"endLine", range->end.line + 1},
                            {"endColumn", range->end.character + 1}});
  return {{"physicalLocation", place}};
}

Json notification(const char *level, std::string_view text, Json location) {
  return {{"level", level},
          {"message", message(text)},
          {"locations", Json::array({std::move(location)})}};
}

void addRule(Json &run, std::string_view id, std::string_view description, std::string_view help) {
  run["tool"]["driver"]["rules"].push_back({{"id", id},
                                            {"shortDescription", message(description)},
                                            {"fullDescription", message(description)},
                                            {"help", message(help)}});
}

// GitHub reads only the second.
Json fingerprints(const char *name, const std::string &identity) {
  return {{name, identity}, {"primaryLocationLineHash", digestOf(identity) + ":1"}};
}

Json logOf(Json run) {
  run["columnKind"] = "utf16CodeUnits";
  run["originalUriBaseIds"][baseId]["uri"] = baseUri();
  run["tool"]["driver"].update({{"name", "scev"}, {"version", SCEV_VERSION}});
  return {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                      "sarif-schema-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", Json::array({std::move(run)})}};
}

} // namespace scevd::cli::sarif
