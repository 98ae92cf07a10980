#include "analysis/input/source/frontend/project_files.h"

#include "analysis/input/source/frontend/compiler.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/DenseSet.h>

namespace scevd {
namespace {

using namespace clang;

class Watcher : public PPCallbacks {
public:
  Watcher(CompilerInstance &compiler, ProjectFiles &files)
      : compiler_(compiler), sources_(compiler.getSourceManager()), files_(files) {}

  void InclusionDirective(clang::SourceLocation hash, const clang::Token &, StringRef name, bool,
                          CharSourceRange, OptionalFileEntryRef file, StringRef folder, StringRef,
                          const clang::Module *, bool, SrcMgr::CharacteristicKind kind) override {
    if (!file || sources_.isMainFile(file->getFileEntry()))
      return;
    // Whatever a system header includes is the system's to Clang, as behind CMake's precompiled
    // one.
    const FileID includer = sources_.getFileID(hash);
    const OptionalFileEntryRef around = sources_.getFileEntryRefForID(includer);
    const bool isBeside = files_.entered.contains(includer) &&
                          (name.starts_with('/') || around->getDir().getName() == folder);
    if (!SrcMgr::isSystem(kind) || isBeside || isProjectFolder(compiler_, folder))
      own_.insert(&file->getFileEntry());
  }

  void LexedFileChanged(FileID id, LexedFileChangeReason reason, SrcMgr::CharacteristicKind, FileID,
                        clang::SourceLocation) override {
    if (const OptionalFileEntryRef file = sources_.getFileEntryRefForID(id);
        reason == LexedFileChangeReason::EnterFile && file && own_.contains(&file->getFileEntry()))
      if (std::string path = note(*file); !path.empty())
        files_.entered[id] = std::move(path);
  }

  void SourceRangeSkipped(SourceRange range, clang::SourceLocation) override {
    const auto [id, begin] = sources_.getDecomposedLoc(range.getBegin());
    if (id != sources_.getMainFileID() && !files_.entered.contains(id))
      return;
    const StringRef text = sources_.getBufferData(id);
    const char *end = text.begin() + sources_.getFileOffset(range.getEnd());
    Lexer lexer({}, compiler_.getLangOpts(), text.begin(), text.begin() + begin, text.end());
    clang::Token token;
    for (bool followsHash = false; !lexer.LexFromRawLexer(token) && lexer.getBufferLocation() < end;
         followsHash = token.isAtStartOfLine() && token.is(tok::hash))
      if (followsHash && token.is(tok::raw_identifier) && token.getRawIdentifier() == "include")
        noteLeftOut(text.substr(lexer.getCurrentBufferOffset()).ltrim(" \t"), id);
  }

private:
  /// Adds it to `foundAs`, and gives its path. Empty for one that was installed with the system.
  std::string note(FileEntryRef file) {
    llvm::SmallString<256> found = file.getName();
    compiler_.getFileManager().makeAbsolutePath(found);
    llvm::sys::path::remove_dots(found, true);
    llvm::SmallString<256> real;
    if (compiler_.getVirtualFileSystem().getRealPath(file.getName(), real))
      real = found; // It is unsaved.
    if (isInstalled(real.str()))
      return "";
    return files_.foundAs.try_emplace(real.str().str(), found.str()).first->first;
  }

  /// `rest` follows the word `include`.
  void noteLeftOut(StringRef rest, FileID includer) {
    if (!rest.starts_with('"') && !rest.starts_with('<'))
      return;
    const std::string name = rest.slice(1, rest.find_first_of("\">\n", 1)).str();
    std::vector<std::string> folders;
    if (rest.starts_with('"'))
      folders.push_back(sources_.getFileEntryRefForID(includer)->getDir().getName().str());
    for (const auto &entry : compiler_.getHeaderSearchOpts().UserEntries)
      if (entry.Group <= frontend::Angled)
        folders.push_back(entry.Path);
    for (const std::string &folder : folders) {
      llvm::SmallString<256> place(folder + "/" + name);
      compiler_.getFileManager().makeAbsolutePath(place);
      llvm::sys::path::remove_dots(place);
      files_.sought.emplace(place);
      if (const auto file = compiler_.getFileManager().getOptionalFileRef(place)) {
        note(*file);
        return;
      }
    }
  }

  CompilerInstance &compiler_;
  SourceManager &sources_;
  ProjectFiles &files_;
  llvm::DenseSet<const FileEntry *> own_;
};

} // namespace

std::unique_ptr<PPCallbacks> watchProjectFiles(CompilerInstance &compiler, ProjectFiles &files) {
  return std::make_unique<Watcher>(compiler, files);
}

} // namespace scevd
