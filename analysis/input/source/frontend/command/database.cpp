#include "analysis/input/source/frontend/command/database.h"

#include "analysis/input/source/frontend/recent.h"

#include <clang/Tooling/CompilationDatabase.h>
#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/xxhash.h>

namespace scevd {

namespace tooling = clang::tooling;
using Entries = std::map<std::string, std::vector<tooling::CompileCommand>>;

struct LoadedDatabase {
  std::string path;
  Stamps stamps;
  std::uint64_t hash = 0;
  /// Of a compile_flags.txt.
  std::optional<Arguments> flags;
  /// Those of each file, by its absolute path.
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
                                   : std::vector{found->second.front()};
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

/// Clang offers its splitter only as a part of its reader.
Arguments splitAsClangDoes(llvm::StringRef command) {
  const llvm::json::Value database = llvm::json::Array{
      llvm::json::Object{{"directory", "/"}, {"file", "file"}, {"command", command}}};
  const std::string text = llvm::formatv("{0}", database);
  std::string error;
  const auto read = tooling::JSONCompilationDatabase::loadFromBuffer(
      text, error, tooling::JSONCommandLineSyntax::Gnu);
  return read ? read->getAllCompileCommands().front().CommandLine : Arguments();
}

/// Takes off the programs that only start the compiler, with their own arguments.
void dropLaunchers(Arguments &line) {
  static const llvm::Regex assignment("^[A-Za-z_][A-Za-z_0-9]*=");
  const auto startsWith = [&](std::initializer_list<llvm::StringRef> programs) {
    return line.size() > 1 && llvm::is_contained(programs, path::filename(line[0]));
  };
  const auto drop = [&](std::size_t words) {
    line.erase(line.begin(), line.begin() + static_cast<std::ptrdiff_t>(words));
  };
  while (line.size() > 1) {
    const bool isCache =
        startsWith({"ccache", "sccache", "distcc", "icecc", "gomacc", "buildcache"}) &&
        !line[1].starts_with('-');
    if (isCache || assignment.match(line[0])) {
      drop(1);
    } else if (startsWith({"env", "nice", "time"})) {
      drop(1);
      while (line.size() > 2 && line[0].starts_with('-'))
        drop(llvm::is_contained({"-u", "-n", "--unset"}, line[0]) ? 2 : 1);
    } else if (startsWith({"cmake"}) && line.size() > 3 && line[1] == "-E" && line[2] == "env") {
      drop(2);
    } else {
      return;
    }
  }
}

/// Empty if the entry has none.
Arguments commandLine(const llvm::json::Object &entry) {
  Arguments line;
  if (const llvm::json::Value *arguments = entry.get("arguments")) {
    llvm::json::Path::Root root;
    if (!fromJSON(*arguments, line, root))
      return {};
  } else if (auto command = entry.getString("command"); command && !command->trim().empty()) {
    line = splitAsClangDoes(*command);
  }
  dropLaunchers(line);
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
    static const llvm::Regex ofWindows(R"(^([A-Za-z]:[\/]|\\\\))");
    for (const llvm::StringRef named : {*entry->getString("directory"), *entry->getString("file")})
      if (ofWindows.match(named))
        reject(database, "entry " + std::to_string(index + 1) + " has the Windows path " +
                             named.str() + "; write the database on this machine");
    std::string directory =
        absolutePath(path::parent_path(database), *entry->getString("directory"));
    std::string file = absolutePath(directory, *entry->getString("file"));
    if (llvm::none_of(entries[file], [&](const tooling::CompileCommand &earlier) {
          return earlier.Directory == directory && earlier.CommandLine == line;
        }))
      entries[file].emplace_back(directory, file, std::move(line), "");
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
std::vector<std::string> places(const SourceRequest &request,
                                const std::optional<std::string> &configured, Files &files) {
  if (!request.database && configured && configured->empty())
    return {};
  if (request.database && files.isFile(*request.database))
    return {*request.database};
  if (const auto &folder = request.database ? request.database : configured)
    return {absolutePath(*folder, "compile_commands.json"),
            absolutePath(*folder, "compile_flags.txt")};
  std::vector<std::string> result;
  for (auto folder = path::parent_path(request.path); !folder.empty();
       folder = path::parent_path(folder))
    for (const char *name :
         {"compile_commands.json", "build/compile_commands.json", "compile_flags.txt"})
      result.push_back(absolutePath(folder, name));
  return result;
}

/// Also finds an entry that reaches the file through a symbolic link.
llvm::ArrayRef<tooling::CompileCommand> findEntries(const Entries &entries, const std::string &file,
                                                    Files &files) {
  if (auto found = entries.find(file); found != entries.end())
    return found->second;
  llvm::StringRef name = path::filename(file);
  for (const auto &[other, entry] : entries)
    if (path::filename(other) == name && files.areSame(other, file))
      return entry;
  return {};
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
  const auto search = [&](const std::optional<std::string> &configured) {
    loaded_ = nullptr;
    for (const std::string &place : places(request, configured, files)) {
      dependencies.insert(place);
      if (files.isFile(place)) {
        loaded_ = load(place, files);
        return;
      }
    }
  };
  // An audit is of the real build, which reads no `.clangd`.
  const auto isOfBuild = [&] { return request.isAudited && entriesFor(request.path) > 0; };
  if (request.isAudited)
    search(std::nullopt);
  if (!isOfBuild())
    search(config_.emplace(request.path, files, dependencies).database);
  if (isOfBuild())
    config_.reset();
  if (loaded_ && loaded_->flags)
    fallback_ = {.directory = path::parent_path(loaded_->path).str(),
                 .flags = *loaded_->flags,
                 .origin = loaded_->path};
  if (request.database && !loaded_)
    throw BadCommand{Code::BadDatabase,
                     "there is no compile_commands.json or compile_flags.txt in " +
                         *request.database};
}

ProjectCommand Database::commandFor(const std::string &file, std::size_t entry) const {
  ProjectCommand command = writtenFor(file, entry);
  if (config_)
    config_->apply(command);
  return command;
}

ProjectCommand Database::writtenFor(const std::string &file, std::size_t entry) const {
  std::vector<tooling::CompileCommand> found;
  if (loaded_) {
    const auto own = findEntries(loaded_->entries, file, files_);
    found =
        entry < own.size() ? std::vector{own[entry]} : loaded_->lender->getCompileCommands(file);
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

std::uint32_t Database::entriesFor(const std::string &file) const {
  return loaded_ ? findEntries(loaded_->entries, file, files_).size() : 0;
}

std::vector<std::string> Database::sources() const {
  return loaded_ ? loaded_->lender->getAllFiles() : std::vector<std::string>();
}

std::string Database::identity() const {
  const std::string configured = config_ ? config_->text : "";
  if (loaded_)
    return configured + loaded_->path + '\n' + std::to_string(loaded_->hash);
  return configured + fallback_.directory + '\n' + llvm::join(fallback_.flags, "\n");
}

} // namespace scevd
