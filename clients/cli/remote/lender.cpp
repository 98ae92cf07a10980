#include "clients/cli/remote/lender.h"

#include "clients/cli/descriptor.h"
#include "clients/cli/remote/sendable.h"
#include "protocol/text/characters.h"

#include <algorithm>

namespace scevd::cli {

using std::filesystem::path;

Lender::Lender(const CompileOptions &options) : database(options.database) {
  for (const std::string &flag : options.flags.value_or(std::vector<std::string>()))
    mentions += ' ' + flag + '\n';
}

void Lender::notice(std::string_view text, bool isCode) {
  for (bool isContinued = false; !text.empty();) {
    const std::string_view line = trimmed(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    if (isCode && !isContinued && line.find('#') == std::string_view::npos)
      continue;
    mentions.append(" ").append(line).append("\n");
    isContinued = line.ends_with('\\');
  }
}

bool Lender::mayLend(const path &file) const {
  const std::string name = file.filename();
  const auto holdsIt = [&](const path &folder) {
    return file.lexically_normal().native().starts_with((folder / "").native());
  };
  if (file == database || name == "compile_commands.json" || name == "compile_flags.txt" ||
      name == ".clangd" || name == "scevd.toml" ||
      (languageOf(name) != Language::Ir && std::ranges::any_of(folders, holdsIt)))
    return true;
  constexpr std::string_view opening = "\"'</\\@=,( ";
  constexpr std::string_view closing = "\"'>\\,) \n";
  for (auto at = mentions.find(name); at != std::string::npos; at = mentions.find(name, at + 1))
    if (opening.find(mentions[at - 1]) != std::string_view::npos &&
        closing.find(mentions[at + name.size()]) != std::string_view::npos)
      return true;
  return false;
}

LentFile Lender::lend(const path &file) {
  if (std::error_code ignored; !file.is_absolute() || !is_regular_file(file, ignored))
    return {};
  if (!mayLend(file))
    return {
        .error =
            file.string() +
            " is not sent, since no directive or flag spells its name; run from a folder above it"};
  try {
    std::string text = sendable(readFile(file, file), Language::C, file.filename());
    notice(text, languageOf(file.native()) != Language::Ir);
    return {.text = std::move(text), .real = std::filesystem::weakly_canonical(file)};
  } catch (const UnreadableInput &error) {
    return {.error = error.what()};
  }
}

} // namespace scevd::cli
