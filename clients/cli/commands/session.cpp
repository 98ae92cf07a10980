#include "clients/cli/commands/session.h"

#include "clients/cli/remote/remote_daemon.h"
#include "clients/cli/terminal/progress_bar.h"
#include "protocol/rpc_error.h"

#include <nlohmann/json.hpp>

#include <utility>

namespace scevd::cli {
namespace {

QueryParams paramsFor(const Input &input, QueryParams params) {
  params.textDocument.uri = input.requestUri();
  if (params.scope == Scope::Program && params.program.empty())
    params.program = {input.requestUri()};
  if (input.isSource())
    return params;
  // As with NAME, users may leave out the `%`.
  for (const auto &[name, value] : std::exchange(params.bindings, {}))
    params.bindings[name.find_first_of("%@") == std::string::npos ? "%" + name : name] = value;
  return params;
}

std::filesystem::path rootOf(const Connection &daemon) {
  const auto &root = daemon.root();
  if (!root)
    throw std::runtime_error(
        "that daemon has no --root, so it has no files; without --remote, local ones are sent");
  return *root;
}

/// With `--remote`, the folders that the user names start from the daemon's root.
QueryParams paramsOf(const Options &options, const Connection &daemon) {
  QueryParams params = options.query;
  const std::filesystem::path base = options.remoteFiles ? rootOf(daemon) : "";
  if (options.remoteFiles && params.compile.flags)
    params.compile.directory = base;
  if (params.compile.database)
    params.compile.database =
        std::filesystem::absolute(base / *params.compile.database).lexically_normal();
  return params;
}

/// The daemon tries an includer only if its text names the header, which that of a header forced in
/// by a flag does not. This text does, and compiles to the same.
std::string standInFor(const std::string &source, const std::string &header) {
  return "#include \"" + source + "\"\n#if 0\n#include \"" + header + "\"\n#endif\n";
}

} // namespace

std::vector<std::string> filesOf(const Options &options) {
  if (!options.files.empty())
    return options.files;
  if (options.remoteFiles)
    throw std::runtime_error("FILE is required with --remote");
  if (!options.query.compile.database)
    throw std::runtime_error("FILE is required, or -p for all the files of a database");
  return filesOfDatabase(
      std::filesystem::absolute(*options.query.compile.database).lexically_normal());
}

Session::Session(const Options &options, const std::vector<std::string> &files)
    : options(options), daemon(reachDaemon(options.server)), params(paramsOf(options, daemon)),
      uploads(daemon, params.compile) {
  if (params.scope != Scope::Program || files.size() < 2)
    return;
  for (const std::string &file : files) {
    Input input(file, params.compile);
    try {
      if (input.isPiped())
        throw UnreadableInput("a pipe cannot be one of several files of --whole-program");
      makeKnown(input, programLease);
    } catch (const UnreadableInput &error) {
      throw std::runtime_error(input.name() + ": " + error.what());
    }
    params.program.push_back(input.requestUri());
  }
}

void Session::begin(const std::string &method, Asked &asked) {
  try {
    makeKnown(asked.input, asked.lease);
    asked.request = send(method, asked.input, params);
  } catch (const std::runtime_error &error) {
    asked.problem = {.code = Code::RequestFailed, .text = error.what()};
  }
}

// The daemon looks for a header's includer in the database, so it gets an unsaved one with no other
// entry. That has no flags for the rest of a program.
std::filesystem::path Session::beginThrough(const Includer &includer, bool isForced,
                                            const std::string &method, Asked &asked) {
  QueryParams question = params;
  question.scope = std::min(params.scope, Scope::File);
  question.program.clear();
  question.compile.flags.reset();
  question.compile.directory.reset();
  const std::filesystem::path folder = includer.file.string() + ".scev-includer";
  question.compile.database = folder;
  std::filesystem::path compiled = isForced ? folder / includer.file.filename() : includer.file;
  const Json entry{{"directory", includer.command.directory.string()},
                   {"file", compiled.string()},
                   {"arguments", includer.command.words}};
  try {
    const std::string &header = asked.input.name();
    if (!asked.input.isSource()) // Its name does not tell its language.
      uploads.send(header, readFile(header, "the file"), Language::C, asked.lease);
    uploads.send(folder / "compile_commands.json", serialize(Json::array({entry})), Language::C,
                 asked.lease);
    if (isForced)
      uploads.send(compiled, standInFor(includer.file, header), Language::C, asked.lease);
    Input source(includer.file, params.compile);
    makeKnown(source, asked.lease);
    asked.request = send(method, asked.input, question);
  } catch (const std::runtime_error &error) {
    asked.problem = {.code = Code::RequestFailed, .text = error.what()};
  }
  return compiled;
}

Json Session::resultOf(Asked &asked) {
  try {
    return asked.problem ? Json() : await(asked.request);
  } catch (const RpcError &error) {
    const bool badQuestion = error.code == ErrorCode::InvalidParams;
    asked.isFunctionAbsent = error.isFunctionAbsent;
    asked.problem = {.code = badQuestion ? Code::InvalidParams : Code::RequestFailed,
                     .text = asked.input.withoutInternalName(error.what())};
    return nullptr;
  }
}

Json Session::ask(const std::string &method, const Input &input) {
  return await(send(method, input, params));
}

void Session::makeKnown(Input &input, Uploads::Lease &lease) {
  if (options.remoteFiles)
    input.placeUnder(rootOf(daemon));
  else if (options.server.address.empty())
    input.open(daemon);
  else
    input.upload(daemon, uploads, lease);
}

int Session::send(const std::string &method, const Input &input, const QueryParams &question) {
  return daemon.begin(method, paramsFor(input, question), ProgressBar(options.color).isVisible());
}

Json Session::await(int request) {
  ProgressBar bar(options.color);
  return daemon.await(request, [&](const Json &value) {
    const std::string stage = value.value("message", "");
    if (value.contains("percentage"))
      bar.show(value["percentage"].get<std::size_t>(),
               stage + (stage.find('/') == std::string::npos ? "" : " functions"));
  });
}

} // namespace scevd::cli
