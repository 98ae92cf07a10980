#include "analysis/input/source/frontend/compiler.h"

#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>

namespace scevd {
namespace {

using clang::CharSourceRange;
using clang::OptionalFileEntryRef;
using clang::SourceLocation;
using clang::SrcMgr::CharacteristicKind;
using llvm::StringRef;

class InclusionWatcher : public clang::PPCallbacks {
public:
  InclusionWatcher(clang::CompilerInstance &compiler, const std::string &subject,
                   Inclusions &inclusions)
      : compiler_(compiler), sources_(compiler.getSourceManager()),
        subject_(compiler.getFileManager().getOptionalFileRef(subject)),
        directory_(*compiler.getVirtualFileSystem().getCurrentWorkingDirectory()),
        inclusions_(inclusions) {}

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, CharacteristicKind,
                        clang::FileID, SourceLocation) override {
    currentFile_ = sources_.getLocForStartOfFile(file);
    if (reason == LexedFileChangeReason::EnterFile &&
        isSubject(sources_.getFileEntryRefForID(file)))
      inclusions_.subjects.push_back(file);
  }

  void InclusionDirective(SourceLocation hash, const clang::Token &, StringRef name, bool isAngled,
                          CharSourceRange, OptionalFileEntryRef file, StringRef, StringRef,
                          const clang::Module *, bool, CharacteristicKind kind) override {
    if (isSubject(file) || (file && sources_.isMainFile(file->getFileEntry())))
      inclusions_.namesSubjectOrMain = true;
    noteSearch(hash, name, isAngled, file, kind);
  }

  void HasInclude(SourceLocation at, StringRef name, bool isAngled, OptionalFileEntryRef file,
                  CharacteristicKind kind) override {
    if (!isInInstalled(at))
      noteSearch(at, name, isAngled, file, kind);
  }

  void EmbedDirective(SourceLocation hash, StringRef name, bool isAngled, OptionalFileEntryRef file,
                      const clang::LexEmbedParametersResult &) override {
    noteSearch(hash, name, isAngled, file, clang::SrcMgr::C_User);
  }

  void HasEmbed(SourceLocation at, StringRef name, bool isAngled,
                OptionalFileEntryRef file) override {
    noteSearch(at, name, isAngled, file, clang::SrcMgr::C_User);
  }

  /// Clang tells no more of it than the name.
  bool EmbedFileNotFound(StringRef name) override {
    noteSearch(currentFile_, name, false, std::nullopt, clang::SrcMgr::C_User);
    return false;
  }

private:
  [[nodiscard]] bool isSubject(OptionalFileEntryRef file) const {
    return file && subject_ && file->getUniqueID() == subject_->getUniqueID();
  }

  [[nodiscard]] bool isInInstalled(SourceLocation at) const {
    return sources_.isInSystemHeader(at) &&
           isInstalled(sources_.getFilename(sources_.getFileLoc(at)));
  }

  void noteSearch(SourceLocation at, StringRef name, bool isAngled, OptionalFileEntryRef file,
                  CharacteristicKind kind) {
    if (name.starts_with("/") && !sources_.isWrittenInBuiltinFile(at) &&
        !sources_.isWrittenInCommandLineFile(at))
      inclusions_.hasAbsoluteName = true;
    const bool isSystems = file && clang::SrcMgr::isSystem(kind) && isInstalled(file->getName());
    if (isSystems && isInInstalled(at))
      return;
    std::string found = file ? pathOf(file->getName()) : "";
    if (file && !isSystems)
      inclusions_.headers.insert(found);
    for (const std::string &folder : searchedFolders(at, isAngled)) {
      std::string place = pathOf(name.starts_with("/") ? name.str() : folder + "/" + name.str());
      if (place == found)
        break;
      inclusions_.headers.insert(place);
    }
  }

  /// In order, and without the system's own.
  [[nodiscard]] std::vector<std::string> searchedFolders(SourceLocation at, bool isAngled) const {
    std::vector<std::string> folders;
    auto add = [&](clang::frontend::IncludeDirGroup group) {
      for (const auto &entry : compiler_.getHeaderSearchOpts().UserEntries)
        if (entry.Group == group &&
            (group <= clang::frontend::Angled || !isInstalled(entry.Path + "/")))
          folders.push_back(entry.Path);
    };
    if (!isAngled) {
      auto includer = sources_.getFileEntryRefForID(sources_.getFileID(sources_.getFileLoc(at)));
      folders.push_back(includer ? includer->getDir().getName().str() : directory_);
      add(clang::frontend::Quoted);
    }
    for (const auto group :
         {clang::frontend::Angled, clang::frontend::System, clang::frontend::After})
      add(group);
    return folders;
  }

  /// After a symbolic link, `..` does not lead back.
  [[nodiscard]] std::string pathOf(StringRef name) const {
    llvm::vfs::FileSystem &files = compiler_.getVirtualFileSystem();
    std::string plain = absolutePath(directory_, name);
    llvm::SmallString<256> real;
    if (!name.contains(".."))
      return plain;
    if (files.getRealPath(name, real))
      return name.starts_with("/") ? name.str() : directory_ + "/" + name.str();
    auto same = files.equivalent(plain, real);
    return same && *same ? plain : real.str().str();
  }

  clang::CompilerInstance &compiler_;
  clang::SourceManager &sources_;
  OptionalFileEntryRef subject_;
  SourceLocation currentFile_;
  std::string directory_;
  Inclusions &inclusions_;
};

} // namespace

std::unique_ptr<clang::CompilerInstance>
makeCompiler(std::shared_ptr<clang::CompilerInvocation> options,
             llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
             clang::DiagnosticConsumer &diagnostics) {
  auto compiler = std::make_unique<clang::CompilerInstance>(std::move(options));
  compiler->setVirtualFileSystem(std::move(files));
  compiler->createDiagnostics(&diagnostics, false);
  compiler->getDiagnostics().setFatalsAsError(true);
  compiler->createFileManager();
  // Read rather than mapped, since a mapped file that an editor shortens would crash us.
  compiler->setSourceManager(llvm::makeIntrusiveRefCnt<clang::SourceManager>(
      compiler->getDiagnostics(), compiler->getFileManager(), true));
  return compiler;
}

std::unique_ptr<clang::CompilerInstance> makeCompiler(const Invocation &invocation, Files &files,
                                                      clang::DiagnosticConsumer &diagnostics) {
  return makeCompiler(std::make_shared<clang::CompilerInvocation>(*invocation.options), &files,
                      diagnostics);
}

bool isProjectFolder(const clang::CompilerInstance &compiler, StringRef folder) {
  return llvm::any_of(compiler.getHeaderSearchOpts().UserEntries, [&](const auto &entry) {
    return entry.Group <= clang::frontend::Angled &&
           StringRef(entry.Path).rtrim('/') == folder.rtrim('/');
  });
}

std::unique_ptr<clang::PPCallbacks> watchInclusions(clang::CompilerInstance &compiler,
                                                    const std::string &subject,
                                                    Inclusions &inclusions) {
  return std::make_unique<InclusionWatcher>(compiler, subject, inclusions);
}

} // namespace scevd
