#include "clients/cli/commands/session.h"

#include "clients/cli/remote/remote_daemon.h"
#include "clients/cli/terminal/progress_bar.h"
#include "protocol/audited_files.h"
#include "protocol/coverage_file.h"
#include "protocol/rpc_error.h"
#include "protocol/uri.h"

#include <nlohmann/json.hpp>

#include <deque>
#include <thread>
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

Connection reachFor(const Options &options) {
  if (options.files.empty() && !options.query.compile.database)
    throw std::runtime_error("FILE is required, or -p for all the files of a database");
  return reachDaemon(options.server);
}

/// With `--remote`, the folders that the user names start from the daemon's root.
QueryParams paramsOf(const Options &options, const Connection &daemon) {
  QueryParams params = options.query;
  params.included = options.files.empty();
  params.compile.lendsFiles = !options.server.address.empty() && !options.remoteFiles;
  const std::filesystem::path base = options.remoteFiles ? rootOf(daemon) : "";
  if (options.remoteFiles && params.compile.flags)
    params.compile.directory = base;
  if (params.compile.database)
    params.compile.database =
        std::filesystem::absolute(base / *params.compile.database).lexically_normal();
  if (std::optional<std::string> &path = params.measuring.coverage;
      path && params.compile.lendsFiles)
    params.measuring.coverageText = readCoverageFile(*path);
  else if (path)
    path = std::filesystem::absolute(base / *path).lexically_normal();
  return params;
}

} // namespace

Session::Session(const Options &options)
    : options(options), daemon(reachFor(options)), params(paramsOf(options, daemon)),
      uploads(daemon, params.compile) {}

std::vector<std::string> Session::files(bool onlySources) {
  if (!options.files.empty())
    return options.files;
  auto listed = daemon.request("scev/files", params.compile).get<DatabaseFiles>();
  if (listed.sources.empty())
    throw std::runtime_error("the compile_commands.json of " +
                             params.compile.database.value_or("") + " lists no C or C++ file");
  if (!onlySources)
    listed.sources.insert(listed.sources.end(), listed.others.begin(), listed.others.end());
  std::vector<std::string> names;
  names.reserve(listed.sources.size());
  for (const std::string &uri : listed.sources)
    names.push_back(nameOf(uri));
  std::ranges::sort(names);
  return names;
}

std::string Session::nameOf(const std::string &uri) const {
  const std::filesystem::path file = uriToPath(uri).value_or(uri);
  const std::string nearby = file.lexically_proximate(
      options.remoteFiles ? rootOf(daemon) : std::filesystem::current_path());
  return nearby.starts_with("..") ? file.string() : nearby;
}

void Session::setProgram(const std::vector<std::string> &files) {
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

void Session::askEach(const std::string &method, const std::vector<std::string> &files,
                      const std::function<void(const Asked &, Json)> &take) {
  std::deque<Asked> underWay;
  // One IR file keeps all cores busy. A compile takes one.
  const auto hasRoom = [&] {
    return underWay.empty() || (underWay.back().input.isSource() &&
                                underWay.size() < std::thread::hardware_concurrency());
  };
  std::size_t passedOver = 0;
  for (std::size_t next = 0; next < files.size() || !underWay.empty(); underWay.pop_front()) {
    while (next < files.size() && hasRoom())
      begin(method, underWay.emplace_back(files[next++], options.query.compile));
    Asked &asked = underWay.front();
    Json result = resultOf(asked);
    if (files.size() > 1 && asked.isFunctionAbsent)
      ++passedOver;
    else
      take(asked, std::move(result));
    uploads.release(asked.lease);
  }
  if (passedOver == files.size())
    throw std::runtime_error("no function named '" + params.function.value_or("") +
                             "' in any of these files");
}

void Session::begin(const std::string &method, Asked &asked) {
  try {
    makeKnown(asked.input, asked.lease);
    asked.request = send(method, asked.input, params);
  } catch (const std::runtime_error &error) {
    asked.problem = {.code = Code::RequestFailed, .text = error.what()};
  }
}

auditing::Outcome Session::audit(std::span<const std::string> files, bool more) {
  const AuditSettings &settings = options.audit;
  auditing::AuditParams asked{
      .folder = pathToUri(options.remoteFiles ? rootOf(daemon) : std::filesystem::current_path()),
      .exclude = settings.excluded,
      .shard = settings.shard,
      .scope = params.scope,
      .limits = params.limits,
      .deadline = params.deadline,
      .more = more,
      .evidence = settings.format == Format::Html,
      .policy = settings.policy,
      .measuring = params.measuring,
      .compile = params.compile};
  Uploads::Lease lease;
  for (const std::string &file : files) {
    Input input(file, params.compile);
    // What is excluded stays here, unless it is a part of the program.
    const bool isWithheld =
        !options.remoteFiles && params.scope != Scope::Program &&
        auditing::firstMatch(settings.excluded, std::filesystem::absolute(file).lexically_normal(),
                             std::filesystem::current_path());
    try {
      if (!isWithheld)
        makeKnown(input, lease);
    } catch (const UnreadableInput &error) {
      asked.unreadable[input.requestUri()] = error.what();
    }
    asked.files.push_back(input.requestUri());
  }
  const Json result =
      await(daemon.begin("scev/audit", asked, ProgressBar(options.color).isVisible()), "files");
  uploads.release(lease);
  return result.get<auditing::Outcome>();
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
    input.upload(uploads, lease);
}

int Session::send(const std::string &method, const Input &input, const QueryParams &question) {
  return daemon.begin(method, paramsFor(input, question), ProgressBar(options.color).isVisible());
}

Json Session::await(int request, const std::string &unit) {
  ProgressBar bar(options.color);
  return daemon.await(request, [&](const Json &value) {
    const std::string stage = value.value("message", "");
    if (value.contains("percentage"))
      bar.show(value["percentage"].get<std::size_t>(),
               stage + (stage.find('/') == std::string::npos ? "" : " " + unit));
  });
}

} // namespace scevd::cli
