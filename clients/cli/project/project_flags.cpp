#include "clients/cli/project/project_flags.h"

#include "clients/cli/descriptor.h"
#include "clients/cli/terminal/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>

namespace scevd::cli {
namespace {

using std::filesystem::path;

/// Splits at white space, but for quotes and backslashes.
std::vector<std::string> splitCommand(std::string_view line) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    if (letter == '\\' && at + 1 < line.size())
      words.back() += line[++at];
    else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote)
      quote = quote == 0 ? letter : '\0';
    else if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0)
      words.emplace_back();
    else
      words.back() += letter;
  }
  std::erase(words, "");
  return words;
}

void addOnce(std::vector<path> &paths, const path &added) {
  if (const path normal = added.lexically_normal(); std::ranges::count(paths, normal) == 0)
    paths.push_back(normal);
}

void collect(std::vector<std::string> words, const path &directory, FlagPaths &found) {
  // These only pass the next word on, as in CMake's `-Xclang -include -Xclang PATH`.
  std::erase_if(words, [](auto &word) { return word == "-Xclang" || word == "-Xpreprocessor"; });
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string &word = words[at];
    const auto valueOf = [&](std::string_view flag) {
      return word == flag && at + 1 < words.size() ? words[at + 1] : word.substr(flag.size());
    };
    for (const char *flag :
         {"-I", "-iquote", "-isystem", "-idirafter", "/I", "-Wp,-I", "--include-directory="})
      if (word.starts_with(flag))
        addOnce(found.includeFolders, directory / valueOf(flag));
    if (word == "--include-directory")
      addOnce(found.includeFolders, directory / valueOf(word));
    for (const char *flag : {"-include", "-imacros"}) {
      if (!word.starts_with(flag) || word == "-include-pch")
        continue;
      addOnce(found.forcedHeaders, directory / valueOf(flag));
      for (const path &folder : found.includeFolders)
        addOnce(found.forcedHeaders, folder / valueOf(flag));
    }
    if (!word.starts_with('@'))
      continue;
    const path file = (directory / word.substr(1)).lexically_normal();
    if (isFile(file) && std::ranges::count(found.flagFiles, file) == 0) {
      found.flagFiles.push_back(file);
      collect(splitCommand(trimmed(readFile(file, file))), directory, found);
    }
  }
}

} // namespace

bool isFile(const path &path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

FlagPaths ProjectFlags::pathsFor(const path &source) {
  FlagPaths found;
  for (path folder = source; !options.flags && folder.has_relative_path();)
    if (folder = folder.parent_path(); isFile(folder / ".clangd"))
      found.flagFiles.push_back(folder / ".clangd");
  if (options.flags) {
    collect(*options.flags, std::filesystem::current_path(), found);
  } else if (const auto database = databaseFor(source)) {
    found.flagFiles.push_back(*database);
    const Commands &commands = commandsOf(*database);
    // A file that is not listed may borrow from any entry.
    const bool isListed = commands.contains(source);
    for (const auto &[file, command] : commands)
      if (!isListed || file == source)
        collect(command.words, command.directory, found);
  }
  return found;
}

const ProjectFlags::Commands &ProjectFlags::commandsOf(const path &database) {
  if (!databases.contains(database))
    databases[database] = readDatabase(database);
  return databases[database];
}

std::optional<path> ProjectFlags::databaseFor(const path &source) const {
  std::vector<path> places;
  if (options.database) {
    for (const char *name : {"compile_commands.json", "compile_flags.txt"})
      places.push_back(path(*options.database) / name);
  } else {
    for (path folder = source; folder.has_relative_path();) {
      folder = folder.parent_path();
      for (const char *name :
           {"compile_commands.json", "build/compile_commands.json", "compile_flags.txt"})
        places.push_back(folder / name);
    }
  }
  const auto found = std::ranges::find_if(places, isFile);
  return found == places.end() ? std::nullopt : std::optional(*found);
}

ProjectFlags::Commands ProjectFlags::readDatabase(const path &database) {
  const std::string text = readFile(database, database);
  Commands commands;
  if (database.extension() == ".txt") {
    Command &command = commands[database] = {database.parent_path(), {""}};
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);)
      if (!trimmed(line).empty())
        command.words.emplace_back(trimmed(line));
    return commands;
  }
  try {
    for (const Json &entry : Json::parse(text)) {
      const path directory = database.parent_path() / entry.at("directory").get<std::string>();
      commands.try_emplace(
          (directory / entry.at("file").get<std::string>()).lexically_normal(),
          Command{directory, entry.contains("arguments")
                                 ? entry["arguments"].get<std::vector<std::string>>()
                                 : splitCommand(entry.at("command").get<std::string>())});
    }
  } catch (const Json::exception &) {
    return {}; // The daemon says what is wrong with it.
  }
  return commands;
}

} // namespace scevd::cli
