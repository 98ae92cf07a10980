#include "clients/cli/commands/input.h"

#include "protocol/text/characters.h"
#include "protocol/uri.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace scevd::cli {
namespace {

/// Whether only this process can read it: a pipe, a device, or one of our own descriptors.
bool namesStream(const std::string &path) {
  std::error_code ignored; // The daemon tells why a file cannot be read.
  return path.starts_with("/dev/fd/") || path.starts_with("/proc/self/") ||
         std::filesystem::is_fifo(path, ignored);
}

std::string_view languageIdFor(const std::vector<std::string> &flags) {
  const auto saysCpp = [](const std::string &flag) {
    return flag.starts_with("-std=") && flag.find("++") != std::string::npos;
  };
  return languageOfFlags(flags) == Language::Cpp || std::ranges::any_of(flags, saysCpp) ? "cpp"
                                                                                        : "c";
}

/// In the order of `Language`.
constexpr std::array extensions{".ll", ".c", ".cpp"};

} // namespace

Input::Input(const std::string &argument, const CompileOptions &compile)
    : isStandardInput(argument == "-" || argument == "/dev/stdin"),
      isStream(isStandardInput || namesStream(argument)),
      language(languageOf(argument, compile.flags && (isStream || languageOfFlags(*compile.flags))
                                        ? languageIdFor(*compile.flags)
                                        : "")),
      shownName(isStandardInput ? "<stdin>" : argument) {
  if (argument.empty())
    throw std::runtime_error("a file's name is empty");
  shownUri = isStandardInput ? "untitled:stdin" : pathToUri(argument);
  if (isStream && !isStandardInput)
    shownUri.replace(0, std::string_view("file://").size(), "untitled:");
  daemonUri = shownUri;
}

Input::~Input() {
  if (!temporaryPath.empty())
    unlink(temporaryPath.c_str());
}

void Input::open(Connection &daemon) {
  if (!isStream)
    return;
  std::string text = read();
  if (isUtf8(text))
    daemon.open(daemonUri, language, std::move(text));
  else
    keepInTemporaryFile(text);
}

void Input::upload(Uploads &uploads, Uploads::Lease &lease) {
  if (isStream) {
    uploads.sendStream(daemonUri, read(), language);
    return;
  }
  const std::filesystem::path path = std::filesystem::absolute(shownName).lexically_normal();
  daemonUri = pathToUri(path);
  uploads.send(path, read(), language, lease);
}

void Input::placeUnder(const std::filesystem::path &root) {
  if (isStream)
    throw UnreadableInput("--remote takes a path under the daemon's root, not a pipe");
  daemonUri = shownUri = pathToUri(root / shownName);
}

std::string Input::withoutInternalName(std::string message) const {
  const std::string name = uriToPath(requestUri()).value_or(shownUri);
  if (const std::size_t start = message.find(name); start != std::string::npos)
    message.replace(start, name.size(), "the file");
  return message;
}

std::string Input::read() const {
  return isStandardInput ? readAll(STDIN_FILENO, "the file") : readFile(shownName, "the file");
}

void Input::keepInTemporaryFile(std::string_view bytes) {
  const std::string suffix =
      bytes.starts_with("BC") ? ".bc" : extensions.at(static_cast<std::size_t>(language));
  std::string path = std::filesystem::temp_directory_path() / ("scev-XXXXXX" + suffix);
  const Descriptor file(mkostemps(path.data(), static_cast<int>(suffix.size()), O_CLOEXEC),
                        "cannot create " + path);
  temporaryPath = path;
  daemonUri = pathToUri(path);
  writeAll(file.get(), bytes, path);
}

bool namesSource(const std::string &file) { return languageOf(file) != Language::Ir; }

} // namespace scevd::cli
