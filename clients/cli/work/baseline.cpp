#include "clients/cli/work/baseline.h"

#include "protocol/text/work_labels.h"
#include "protocol/uri.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <ranges>
#include <sstream>

namespace scevd::cli {
namespace {

/// The shape of unknown work names lines.
std::string printOf(const WorkPart &part) {
  const std::optional<WorkEstimate> known = estimateOf(part.work);
  return asStored(part.label + ": " + (known ? known->max.text : "?"));
}

// Below a call stand its callee's parts, if only one function was asked for.
void addPrints(const std::vector<WorkPart> &parts, std::set<std::string> &prints) {
  for (const WorkPart &part : parts) {
    prints.insert(printOf(part));
    if (part.kind == PartKind::Loop)
      addPrints(part.parts, prints);
  }
}

/// The heaviest part that is new or has changed, and within that the same again.
const WorkPart *causeAmong(const std::vector<WorkPart> &parts,
                           const std::set<std::string> &before) {
  for (const WorkPart &part : parts)
    if (!before.contains(printOf(part))) {
      const WorkPart *inner =
          part.kind == PartKind::Loop ? causeAmong(part.parts, before) : nullptr;
      return inner != nullptr ? inner : &part;
    }
  return nullptr;
}

/// The greatest number that the order raises to a power.
std::uint64_t baseOf(const WorkEstimate &work) {
  std::uint64_t base = std::isinf(work.degree) ? 2 : 1;
  std::istringstream words(base > 1 ? work.order : "");
  for (std::string word; words >> word;)
    if (word.find('^') != std::string::npos)
      base = std::max<std::uint64_t>(base, std::strtoull(word.c_str(), nullptr, 10));
  return base;
}

long double valueOf(const std::string &number) { return std::strtold(number.c_str(), nullptr); }

} // namespace

WorkBaseline::WorkBaseline(const std::filesystem::path &path, Bindings given, bool mayBeNew)
    : file(path, {"scev work", "scev-work-baseline", 1}), bindings(std::move(given)) {
  if (!mayBeNew || !file.isNew())
    read();
}

void WorkBaseline::read() {
  file.read([this](const Json &json) {
    if (const auto then = json.at("bindings").get<Bindings>(); then != bindings)
      throw std::runtime_error(
          "the baseline was written " +
          (then.empty() ? "without --set" : "with --set " + bindingsText(then)) +
          "; give the same values, or use another file");
    for (const Json &each : json.at("functions").get<Json::array_t>()) {
      Entry &entry =
          files[each.at("file").get<std::string>()][each.at("function").get<std::string>()];
      each.at("name").get_to(entry.name);
      each.at("work").get_to(entry.work);
      each.at("parts").get_to(entry.parts);
      if (each.at("order").is_null())
        continue;
      entry.order = each.at("order").get<std::string>();
      each.at("degree").get_to(entry.degree);
      each.at("logs").get_to(entry.logs);
      each.at("number").get_to(entry.number);
      each.at("base").get_to(entry.base);
    }
  });
}

WorkBaseline::Entry WorkBaseline::entryOf(const FunctionWork &function) {
  Entry entry{asStored(function.displayName), "unknown"};
  addPrints(function.parts, entry.parts);
  const std::optional<WorkEstimate> known = estimateOf(function.work);
  if (!known)
    return entry;
  entry.work = describeWork(function.work);
  entry.order = known->order;
  entry.base = baseOf(*known);
  entry.degree = entry.base > 1 ? 0 : known->degree;
  entry.logs = known->logs;
  entry.number = known->constantMax.value_or("");
  return entry;
}

std::string WorkBaseline::keyOf(const std::string &uri) const {
  return file.keyOf(uriToPath(uri).value_or(uri));
}

void WorkBaseline::update(const WorkSurvey &survey) {
  const Descriptor lock = file.lock();
  files.clear();
  if (!file.isNew())
    read();
  std::erase_if(files, [&](const auto &entry) { return file.isGone(entry.first); });
  for (const std::string &uri : survey.whole)
    files.erase(keyOf(uri));
  // A header's function may have several answers. The heaviest stays, or one that is unknown.
  std::map<std::string, Entries> fresh;
  for (const FunctionWork &function : survey.result.functions) {
    const Entry entry = entryOf(function);
    const auto [place, isNew] =
        fresh[keyOf(function.uri)].try_emplace(asStored(function.function), entry);
    if (!entry.order)
      place->second = entry;
  }
  for (auto &[key, entries] : fresh) {
    // A function that could not be analysed must not lose its record.
    if (!survey.result.problems.empty())
      std::erase_if(entries, [](const auto &each) { return !each.second.order; });
    entries.merge(files[key]);
    files[key] = std::move(entries);
  }
  Json functions = Json::array();
  for (const auto &[key, entries] : files)
    for (const auto &[function, entry] : entries) {
      functions.push_back({{"file", key},
                           {"function", function},
                           {"name", entry.name},
                           {"work", entry.work},
                           {"order", nullptr},
                           {"parts", entry.parts}});
      if (entry.order)
        functions.back().update({{"order", *entry.order},
                                 {"degree", entry.degree},
                                 {"logs", entry.logs},
                                 {"number", entry.number},
                                 {"base", entry.base}});
    }
  file.write({{"bindings", bindings}, {"functions", functions}});
}

// A change to its parameters' types changes a linkage name.
const WorkBaseline::Entry *WorkBaseline::find(const FunctionWork &function) const {
  const auto entries = files.find(keyOf(function.uri));
  if (entries == files.end())
    return nullptr;
  if (const auto same = entries->second.find(asStored(function.function));
      same != entries->second.end())
    return &same->second;
  const auto all = entries->second | std::views::values;
  const std::string name = asStored(function.displayName);
  return std::ranges::count(all, name, &Entry::name) == 1
             ? &*std::ranges::find(all, name, &Entry::name)
             : nullptr;
}

std::optional<WorkFinding> WorkBaseline::check(const FunctionWork &function,
                                               std::uint32_t growthPercent) const {
  using Rule = WorkFinding::Rule;
  const Entry *before = find(function);
  if (before == nullptr || !before->order)
    return std::nullopt;
  const Entry now = entryOf(function);
  const auto finding = [&](Rule rule, const std::string &change) {
    return WorkFinding{rule, &function,
                       "The work of " + function.displayName + " " + change + ": it was " +
                           before->work + ", and is " + describeWork(function.work) + ".",
                       before->work, causeAmong(function.parts, before->parts)};
  };
  if (!now.order)
    return finding(Rule::BoundLost, "has lost its bound");
  if (now.growth() > before->growth())
    return finding(Rule::OrderRose, "has a higher order");
  if (!before->number.empty() &&
      100 * valueOf(now.number) > (100.0L + growthPercent) * valueOf(before->number))
    return finding(Rule::NumberGrew,
                   "has grown by more than " + std::to_string(growthPercent) + "%");
  return std::nullopt;
}

} // namespace scevd::cli
