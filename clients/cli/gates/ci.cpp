#include "clients/cli/gates/ci.h"

#include "clients/cli/terminal/text.h"

#include <nlohmann/json.hpp>
#include <openssl/sha.h>

namespace scevd::cli {

const std::filesystem::path &repositoryRoot() {
  static const std::filesystem::path root = [] {
    std::error_code ignored;
    for (auto folder = std::filesystem::current_path(); folder.has_relative_path();
         folder = folder.parent_path())
      if (std::filesystem::exists(folder / ".git", ignored))
        return folder;
    return std::filesystem::current_path();
  }();
  return root;
}

std::string digestOf(std::string_view identity) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::array<unsigned char, SHA256_DIGEST_LENGTH> bytes{};
  SHA256(reinterpret_cast<const unsigned char *>(identity.data()), identity.size(), bytes.data());
  std::string text;
  for (const unsigned char byte : bytes)
    text += digits[byte % digits.size()];
  return text;
}

Json codeQuality(const std::vector<QualityIssue> &issues) {
  Json report = Json::array();
  std::map<std::string, std::size_t> seen; // GitLab shows one issue for each fingerprint.
  for (const QualityIssue &issue : issues) {
    const std::string path = issue.file.lexically_proximate(repositoryRoot());
    const std::string identity = join({path, issue.rule, issue.identity}, "|");
    report.push_back(
        {{"description", printable(issue.text)},
         {"check_name", issue.rule},
         {"fingerprint", digestOf(identity + "|" + std::to_string(seen[identity]++))},
         {"severity", issue.isFinding ? "major" : "minor"},
         {"location",
          {{"path", path}, {"lines", {{"begin", issue.range.value_or(Range()).start.line + 1}}}}}});
  }
  return report;
}

} // namespace scevd::cli
