#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace scevd {

/// The disk as a remote client may see it: these folders and the system's include folders. All else
/// seems not to exist, however it is reached. It takes absolute paths only.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> confinedDisk(std::vector<std::string> folders);

} // namespace scevd
