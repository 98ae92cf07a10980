#include "clients/cli/commands/input.h"

#include "clients/cli/remote/sendable.h"
#include "protocol/uri.h"

#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <set>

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
    return flag == "c++" || flag == "-xc++" ||
           (flag.starts_with("-std=") && flag.find("++") != std::string::npos);
  };
  return std::ranges::any_of(flags, saysCpp) ? "cpp" : "c";
}

/// In the order of `Language`.
constexpr std::array extensions{".ll", ".c", ".cpp"};

} // namespace

Input::Input(const std::string &argument, const CompileOptions &compile)
    : isStandardInput(argument == "-" || argument == "/dev/stdin"),
      isStream(isStandardInput || namesStream(argument)),
      language(
          languageOf(argument, isStream && compile.flags ? languageIdFor(*compile.flags) : "")),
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

void Input::upload(Connection &daemon, Uploads &uploads, Uploads::Lease &lease) {
  const std::string text = read();
  // The daemon compiles a stream as if it lay in the working folder.
  const std::filesystem::path path =
      std::filesystem::absolute(isStream ? "untitled" : shownName).lexically_normal();
  if (isStream) {
    daemon.open(daemonUri, language, sendable(text, language, "the file"));
  } else {
    daemonUri = pathToUri(path);
    uploads.send(path, text, language, lease);
  }
  if (isSource())
    uploads.sendDependencies(path, text, lease);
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

std::vector<std::string> filesOfDatabase(const std::filesystem::path &folder) {
  const std::string path = folder / "compile_commands.json";
  const std::filesystem::path here = std::filesystem::current_path();
  std::set<std::string> files;
  try {
    for (const Json &entry : Json::parse(readFile(path, path)).get<Json::array_t>()) {
      const std::filesystem::path file =
          (folder / entry.at("directory").get<std::string>() / entry.at("file").get<std::string>())
              .lexically_normal();
      const std::string nearby = file.lexically_proximate(here);
      files.insert(nearby.starts_with("..") ? file.string() : nearby);
    }
  } catch (const Json::exception &error) {
    throw std::runtime_error(path + " is no compilation database: " + error.what());
  }
  if (std::ranges::none_of(files, namesSource))
    throw std::runtime_error(path + " lists no C or C++ file");
  return {files.begin(), files.end()};
}

bool namesSource(const std::string &file) { return languageOf(file) != Language::Ir; }

} // namespace scevd::cli
