#include "git/access.hpp"

#include <fmt/core.h>

#include <mutex>

#include "base/errors.hpp"
#include "git/answers.hpp"
#include "git/names.hpp"

namespace mergebot::git {

void throw_failure(std::string_view command, const process::Result& result) {
  throw Failure(fmt::format("git {} failed: {}", command, summarize(result.errors)));
}

void throw_remote_failure(std::string_view command, const process::Result& result) {
  if (shows_refused_access(result.errors) || shows_remote_lacks_object(result.errors)) throw_failure(command, result);
  throw TransientError(fmt::format("git {} failed: {}", command, summarize(result.errors)));
}

std::string as_lines(const Strings& items) { return items.empty() ? "" : join(items, "\n") + "\n"; }

std::vector<std::string_view> nul_fields(std::string_view output) {
  auto fields = split(output, std::string_view("\0", 1));
  if (!fields.empty()) fields.pop_back();
  return fields;
}

std::string Access::output_of(const Call& call) const {
  auto result = storage_.run(call);
  if (!result.succeeded()) throw_failure(call.arguments.front(), result);
  return std::move(result.output);
}

process::Result Access::talk(Call call, Sources sources) const {
  for (bool renew = false;; renew = true) {
    if (sources.target != nullptr) call.target = (*sources.target)(renew);
    if (sources.origin != nullptr) {
      call.origin = sources.origin == sources.target ? *call.target : (*sources.origin)(renew);
    }
    auto result = storage_.run(call);
    if (result.succeeded()) return result;
    if (shows_new_credentials(result.errors, call.target ? *call.target : *call.origin)) {
      throw TransientError("The git remote does not know the new credentials yet: " + summarize(result.errors));
    }
    if (!shows_refused_credentials(result.errors)) return result;
    // A new token can take a moment to be known everywhere.
    if (renew) throw TransientError("The git remote refused new credentials: " + summarize(result.errors));
  }
}

std::vector<Access::Object> Access::look_up(const Strings& names) const {
  const auto output =
      output_of({.arguments = {"cat-file", "--batch-check=%(objectname) %(objecttype)"}, .input = as_lines(names)});
  std::vector<Object> objects;
  for (const auto line : split_lines(output)) {
    const auto space = line.find(' ');
    const auto type = line.substr(space + 1);
    objects.push_back({Id(line.substr(0, space)), std::string(type == "missing" ? "" : type)});
  }
  if (objects.size() != names.size()) throw Failure("git cat-file did not answer for every object.");
  return objects;
}

Strings Access::resolve(const Strings& names) const {
  Strings ids;
  for (auto& object : look_up(names)) {
    if (object.type.empty()) throw Failure(object.id + " is not in the git mirror.");
    ids.push_back(std::move(object.id));
  }
  return ids;
}

bool Access::download(const Strings& ids, bool negotiate) const {
  Call call{.arguments = {"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no",
                          "--filter=blob:none", "--stdin", "origin"},
            .input = as_lines(ids)};
  // Told of a commit that we have, the remote would assume that we have its blobs too.
  if (!negotiate) call.config.emplace_back("fetch.negotiationAlgorithm", "noop");
  const auto result = talk(call, {.origin = &origin_});
  if (result.succeeded()) return true;
  if (shows_remote_lacks_object(result.errors)) return false;
  throw_remote_failure("fetch", result);
}

void Access::fetch_blobs(const Strings& ids) const {
  if (ids.empty()) return;
  const std::scoped_lock one_at_a_time(storage_.fetch_mutex());
  if (!download(ids, false)) throw Failure("The git remote no longer has a file of a commit that was fetched from it.");
}

void Access::fetch_blobs_of(const Strings& revisions) const {
  Call call{.arguments = {"rev-list", "--objects", "--quiet", "--missing=print"}};
  call.arguments.insert(call.arguments.end(), revisions.begin(), revisions.end());
  const auto output = output_of(call);
  Strings missing;
  for (const auto line : split_lines(output)) {
    if (line.starts_with('?') && is_id(line.substr(1))) missing.emplace_back(line.substr(1));
  }
  fetch_blobs(missing);
}

}  // namespace mergebot::git
