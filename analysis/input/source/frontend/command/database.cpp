#include "analysis/input/source/frontend/command/database.h"

#include "analysis/input/source/frontend/recent.h"

#include <clang/Tooling/CompilationDatabase.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace scevd {

namespace tooling = clang::tooling;
using Entries = std::map<std::string, tooling::CompileCommand>;

struct LoadedDatabase {
  std::string path;
  Stamps stamps;
  std::uint64_t hash = 0;
  /// Of a compile_flags.txt.
  std::optional<Arguments> flags;
  /// The first entry of each file, by its absolute path.
  Entries entries;
  /// Answers for any file, if there are entries.
  std::unique_ptr<tooling::CompilationDatabase> lender;
};

namespace {

namespace path = llvm::sys::path;

class EntriesView : public tooling::CompilationDatabase {
public:
  explicit EntriesView(const Entries &entries) : entries_(entries) {}

  [[nodiscard]] std::vector<tooling::CompileCommand>
  getCompileCommands(llvm::StringRef file) const override {
    auto found = entries_.find(file.str());
    return found == entries_.end() ? std::vector<tooling::CompileCommand>()
                                   : std::vector{found->second};
  }
  [[nodiscard]] std::vector<std::string> getAllFiles() const override {
    auto files = llvm::make_first_range(entries_);
    return {files.begin(), files.end()};
  }

private:
  const Entries &entries_;
};

[[noreturn]] void reject(const std::string &database, const std::string &reason) {
  throw BadCommand{Code::BadDatabase,
                   "cannot use the compilation database " + database + ": " + reason};
}

/// Without a launcher in front. Empty if the entry has none.
Arguments commandLine(const llvm::json::Object &entry) {
  Arguments line;
  if (const llvm::json::Value *arguments = entry.get("arguments")) {
    llvm::json::Path::Root root;
    if (!fromJSON(*arguments, line, root))
      return {};
  } else if (auto command = entry.getString("command")) {
    llvm::BumpPtrAllocator allocator;
    llvm::StringSaver saver(allocator);
    llvm::SmallVector<const char *> words;
    llvm::cl::TokenizeGNUCommandLine(*command, saver, words);
    line.assign(words.begin(), words.end());
  }
  static const std::set<llvm::StringRef> launchers{"ccache", "sccache", "distcc",
                                                   "icecc",  "gomacc",  "buildcache"};
  while (line.size() > 1 && launchers.contains(path::filename(line[0])) &&
         !line[1].starts_with('-'))
    line.erase(line.begin());
  return line;
}

// Clang's own reader looks at the disk directly, accepts a file that is cut short, and does not
// say where an error is.
Entries readEntries(const std::string &database, llvm::StringRef text) {
  auto json = llvm::json::isUTF8(text) ? llvm::json::parse(text)
                                       : llvm::json::parse(llvm::json::fixUTF8(text));
  if (!json)
    reject(database, "it is not JSON " + toString(json.takeError()));
  if (!json->getAsArray())
    reject(database, "it is not a JSON array");
  Entries entries;
  for (auto [index, value] : llvm::enumerate(*json->getAsArray())) {
    const llvm::json::Object *entry = value.getAsObject();
    Arguments line = entry ? commandLine(*entry) : Arguments();
    if (line.empty() || !entry->getString("directory") || !entry->getString("file"))
      reject(database, "entry " + std::to_string(index + 1) +
                           R"( needs "directory", "file", and "arguments" or "command")");
    std::string directory =
        absolutePath(path::parent_path(database), *entry->getString("directory"));
    std::string file = absolutePath(directory, *entry->getString("file"));
    entries.try_emplace(file, directory, file, std::move(line), "");
  }
  return entries;
}

Arguments readFlags(llvm::StringRef text) {
  Arguments flags;
  for (llvm::StringRef line : llvm::split(text, '\n'))
    if (!line.trim().empty())
      flags.push_back(line.trim().str());
  return flags;
}

std::shared_ptr<const LoadedDatabase> load(const std::string &database, Files &files) {
  static Recent<std::shared_ptr<const LoadedDatabase>, 4> cache;
  auto &cached = cache[database];
  if (cached && files.areUnchanged(cached->stamps))
    return cached;

  auto loaded = std::make_shared<LoadedDatabase>();
  loaded->path = database;
  loaded->stamps = files.record("", [&] {
    auto buffer = files.getBufferForFile(database, -1, false, true);
    if (!buffer)
      reject(database, buffer.getError().message());
    llvm::StringRef text = (*buffer)->getBuffer();
    text.consume_front("\xEF\xBB\xBF");
    loaded->hash = llvm::xxh3_64bits(text);
    if (database.ends_with(".txt"))
      loaded->flags = readFlags(text);
    else
      loaded->entries = readEntries(database, text);
  });
  loaded->lender =
      tooling::inferMissingCompileCommands(std::make_unique<EntriesView>(loaded->entries));
  return cached = loaded;
}

/// In order of preference.
std::vector<std::string> places(const SourceRequest &request, Files &files) {
  if (request.database && files.isFile(*request.database))
    return {*request.database};
  if (request.database)
    return {absolutePath(*request.database, "compile_commands.json"),
            absolutePath(*request.database, "compile_flags.txt")};
  std::vector<std::string> result;
  for (auto folder = path::parent_path(request.path); !folder.empty();
       folder = path::parent_path(folder))
    for (const char *name :
         {"compile_commands.json", "build/compile_commands.json", "compile_flags.txt"})
      result.push_back(absolutePath(folder, name));
  return result;
}

/// Also finds an entry that reaches the file through a symbolic link.
const tooling::CompileCommand *findEntry(const Entries &entries, const std::string &file,
                                         Files &files) {
  if (auto found = entries.find(file); found != entries.end())
    return &found->second;
  llvm::StringRef name = path::filename(file);
  for (const auto &[other, entry] : entries)
    if (path::filename(other) == name && files.areSame(other, file))
      return &entry;
  return nullptr;
}

} // namespace

Database::Database(const SourceRequest &request, Files &files, Dependencies &dependencies)
    : files_(files) {
  fallback_.directory = path::parent_path(request.path);
  fallback_.origin = request.flags ? "flags" : "defaults";
  if (request.flags) {
    fallback_.flags = *request.flags;
    fallback_.directory = request.directory.value_or(fallback_.directory);
    return;
  }
  for (const std::string &place : places(request, files)) {
    dependencies.insert(place);
    if (!files.isFile(place))
      continue;
    loaded_ = load(place, files);
    if (loaded_->flags)
      fallback_ = {
          .directory = path::parent_path(place).str(), .flags = *loaded_->flags, .origin = place};
    return;
  }
  if (request.database)
    throw BadCommand{Code::BadDatabase,
                     "there is no compile_commands.json or compile_flags.txt in " +
                         *request.database};
}

ProjectCommand Database::commandFor(const std::string &file) const {
  std::vector<tooling::CompileCommand> found;
  if (loaded_) {
    const auto *entry = findEntry(loaded_->entries, file, files_);
    found = entry ? std::vector{*entry} : loaded_->lender->getCompileCommands(file);
  }
  if (found.empty()) {
    ProjectCommand command = fallback_;
    command.file = file;
    return command;
  }
  const Arguments &line = found[0].CommandLine;
  Arguments flags(line.begin() + 1, line.end());
  // A C file stays C when it borrows from a C++ compiler's command.
  if (!found[0].Heuristic.empty() && file.ends_with(".c"))
    flags.insert(flags.begin(), "-xc");
  return {file, found[0].Directory, line[0], flags, loaded_->path};
}

bool Database::hasEntryFor(const std::string &file) const {
  return loaded_ && findEntry(loaded_->entries, file, files_);
}

std::vector<std::string> Database::sources() const {
  return loaded_ ? loaded_->lender->getAllFiles() : std::vector<std::string>();
}

std::string Database::identity() const {
  if (loaded_)
    return loaded_->path + '\n' + std::to_string(loaded_->hash);
  return fallback_.directory + '\n' + llvm::join(fallback_.flags, "\n");
}

} // namespace scevd
