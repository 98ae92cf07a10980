#include "analysis/input/source/frontend/includer.h"

#include "analysis/input/source/frontend/compiler.h"
#include "analysis/input/source/frontend/recent.h"

#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

namespace scevd {
namespace {

namespace path = llvm::sys::path;

/// How many source files are scanned for `#include` lines, and how many are then preprocessed.
constexpr std::size_t scanLimit = 300;
constexpr unsigned trialLimit = 8;

/// Preprocesses until the header is entered.
class FindHeader : public clang::PreprocessorFrontendAction {
public:
  explicit FindHeader(const std::string &header) : header_(header) {}

  std::optional<std::size_t> offset;

private:
  void ExecuteAction() override {
    clang::Preprocessor &preprocessor = getCompilerInstance().getPreprocessor();
    preprocessor.addPPCallbacks(watchInclusions(getCompilerInstance(), header_, inclusions_));
    preprocessor.IgnorePragmas();
    preprocessor.EnterMainSourceFile();
    clang::Token token;
    do
      preprocessor.Lex(token);
    while (subjects_.empty() && token.isNot(clang::tok::eof));
    if (subjects_.empty())
      return;
    const clang::SourceManager &sources = preprocessor.getSourceManager();
    clang::FileIDAndOffset place(subjects_[0], 0);
    while (place.first.isValid() && place.first != sources.getMainFileID())
      place = sources.getDecomposedIncludedLoc(place.first);
    offset = place.second;
  }

  const std::string &header_;
  std::vector<clang::FileID> subjects_;
  Inclusions inclusions_{subjects_};
};

class Search {
public:
  Search(const SourceRequest &request, const Database &database, Files &files)
      : request_(request), database_(database), files_(files) {}

  std::optional<Includer> among(const std::vector<std::string> &candidates) {
    for (const std::string &file : candidates) {
      if (auto offset = tryFile(file))
        return Includer{file, *offset};
      if (trials_ == trialLimit)
        break;
    }
    return std::nullopt;
  }

  bool mayInclude(const std::string &file) try {
    if (isHeader(file) || !files_.isFile(file))
      return false;
    Dependencies unused;
    llvm::StringSet<> seen;
    return mayInclude(file, sortFlags(database_.commandFor(file), files_, unused).includeFolders,
                      seen);
  } catch (const BadCommand &) {
    return false;
  }

private:
  std::optional<std::size_t> tryFile(const std::string &file) try {
    if (!mayInclude(file))
      return std::nullopt;
    ProjectCommand command = database_.commandFor(file);
    Dependencies unused;
    Flags flags = sortFlags(command, files_, unused);
    ++trials_;
    Invocation invocation = makeInvocation(command, flags, *languageOf(command, flags),
                                           request_.allowedCompilers, files_);
    clang::DiagnosticConsumer ignored;
    FindHeader action(request_.path);
    makeCompiler(invocation, files_, ignored)->ExecuteAction(action);
    return action.offset;
  } catch (const BadCommand &) {
    return std::nullopt; // Another source file may do.
  }

  /// A quick guess, which follows `#include` lines whatever conditions surround them.
  bool mayInclude(const std::string &file, const std::vector<std::string> &folders,
                  llvm::StringSet<> &seen) {
    if (!seen.insert(file).second)
      return false;
    for (const std::string &name : includedNames(file)) {
      std::string found = absolutePath(path::parent_path(file), name);
      for (auto folder = folders.begin(); !isFile(found) && folder != folders.end(); ++folder)
        found = absolutePath(*folder, name);
      if (!isFile(found))
        continue;
      if (path::filename(found) == path::filename(request_.path) &&
          files_.areSame(found, request_.path))
        return true;
      if (mayInclude(found, folders, seen))
        return true;
    }
    return false;
  }

  bool isFile(const std::string &file) {
    auto [entry, isNew] = isFile_.try_emplace(file);
    return isNew ? entry->second = files_.isFile(file) : entry->second;
  }

  const std::vector<std::string> &includedNames(const std::string &file) {
    auto [entry, isNew] = names_.try_emplace(file);
    if (!isNew)
      return entry->second;
    if (auto text = files_.getBufferForFile(file, -1, false, true))
      for (llvm::StringRef line : llvm::split((*text)->getBuffer(), '\n')) {
        auto skip = [&](llvm::StringRef word) { return (line = line.ltrim()).consume_front(word); };
        skip("\xEF\xBB\xBF");
        if (skip("#") && skip("include") && (skip("\"") || skip("<")))
          entry->second.push_back(line.take_front(line.find_first_of("\">")).str());
      }
    return entry->second;
  }

  const SourceRequest &request_;
  const Database &database_;
  Files &files_;
  unsigned trials_ = 0;
  llvm::StringMap<bool> isFile_;
  std::map<std::string, std::vector<std::string>> names_;
};

/// Those of the header's name first, and then by how much of its path they share.
std::vector<std::string> nearestSources(const std::string &header, const Database &database) {
  std::vector<std::string> sources = database.sources();
  auto nearness = [&](const std::string &file) {
    return std::pair(path::stem(file) == path::stem(header),
                     std::ranges::mismatch(file, header).in1 - file.begin());
  };
  std::ranges::sort(sources, [&](const std::string &first, const std::string &second) {
    return nearness(first) != nearness(second) ? nearness(first) > nearness(second)
                                               : first < second;
  });
  sources.resize(std::min(sources.size(), scanLimit));
  return sources;
}

} // namespace

std::optional<Includer> findIncluder(const SourceRequest &request, const Database &database,
                                     Files &files, Dependencies &dependencies) {
  struct Found {
    std::string database;
    Stamps stamps;
    std::optional<Includer> includer;
  };
  static Recent<Found, 64> cache;
  if (request.includer)
    return Search(request, database, files).among({*request.includer});

  std::vector<std::string> siblings;
  for (const char *extension : {".c", ".cpp", ".cc", ".cxx"})
    siblings.push_back(
        absolutePath(path::parent_path(request.path), path::stem(request.path).str() + extension));
  dependencies.insert(siblings.begin(), siblings.end());

  Found &found = cache[request.path];
  std::string identity = database.identity() + '\n' + llvm::join(request.allowedCompilers, "\n");
  if (found.database != identity || !files.areUnchanged(found.stamps)) {
    found.stamps = files.record(request.path, [&] {
      std::vector<std::string> candidates = nearestSources(request.path, database);
      llvm::append_range(candidates, siblings);
      found.includer = Search(request, database, files).among(candidates);
    });
    found.database = identity;
  }
  return found.includer;
}

std::vector<std::string> possibleIncluders(const SourceRequest &request, const Database &database,
                                           Files &files, Dependencies &dependencies) {
  struct Found {
    std::string database;
    Stamps stamps;
    std::vector<std::string> sources;
  };
  static Recent<Found, 16> cache;

  Found &found = cache[request.path];
  const std::vector<std::string> candidates = nearestSources(request.path, database);
  dependencies.insert(candidates.begin(), candidates.end());
  if (found.database != database.identity() || !files.areUnchanged(found.stamps)) {
    found = {database.identity()};
    found.stamps = files.record(request.path, [&] {
      Search search(request, database, files);
      llvm::copy_if(candidates, std::back_inserter(found.sources),
                    [&](const std::string &file) { return search.mayInclude(file); });
    });
  }
  return found.sources;
}

} // namespace scevd
