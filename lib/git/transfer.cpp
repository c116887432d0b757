#include "git/transfer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "base/errors.hpp"
#include "git/answers.hpp"
#include "git/names.hpp"

namespace mergebot::git {
namespace {

/// Without the permission for workflows, GitHub can run out of time on every try.
constexpr int most_undecided_pushes = 5;

/// A commit's ref is named after the first two digits of its id, so there are at most 256 and no list to keep.
void remember(const Access& access, const std::vector<Id>& commits) {
  std::map<std::string, Id> slots;
  for (const auto& id : commits) slots[id.substr(0, 2)] = id;
  Call call{.arguments = {"update-ref", "--stdin"}};
  for (const auto& [slot, id] : slots) call.input += fmt::format("update refs/mergebot/{} {}\n", slot, id);
  const std::scoped_lock one_at_a_time(access.storage().refs_mutex());
  // Without the refs the commits are still here; only the next fetch is larger.
  if (!access.storage().run(call).succeeded()) access.storage().suspect_litter();
}

/// True if the history of each commit leads to a root or to one of our refs, which only ever hold whole histories.
bool confirm_history(const Access& access, const std::vector<Id>& commits) {
  Call call{.arguments = {"rev-list", "--count", "--stdin", "--not", "--all"}};
  for (const auto& id : commits) call.input += id + "^{commit}\n";
  const auto result = access.storage().run(call);
  if (result.succeeded() && trim(result.output) != "0") remember(access, commits);
  return result.succeeded();
}

void require_valid(const std::vector<RefUpdate>& updates) {
  std::set<std::string> refs;
  for (const auto& update : updates) {
    require_full_ref(update.ref);
    if (!update.target.empty()) require_id(update.target);
    if (update.lease && !update.lease->empty()) require_id(*update.lease);
    if (!refs.insert(update.ref).second) throw InputError("One push cannot update " + update.ref + " twice.");
  }
}

/// Git can only send blobs that it has, so fetch in one batch those that the push is likely to send.
void fetch_outgoing_blobs(const Access& access, const std::vector<RefUpdate>& updates, bool to_origin) {
  Strings revisions;
  Strings leases;
  for (const auto& update : updates) {
    if (!update.target.empty()) revisions.push_back(update.target + "^{commit}");
    if (!to_origin && update.lease && !update.lease->empty()) leases.push_back(*update.lease);
  }
  if (revisions.empty()) return;

  // The origin has all that we fetched. Of another repository we know only what the leases say.
  revisions.emplace_back("--not");
  if (!leases.empty()) {
    for (const auto& object : access.look_up(leases)) {
      if (object.type == "commit") revisions.push_back(object.id);
    }
  }
  if (revisions.back() == "--not") revisions.emplace_back("--all");
  access.fetch_blobs_of(revisions);
}

Call push_call(const std::vector<RefUpdate>& updates) {
  Call call{.arguments = {"push", "--porcelain", "--atomic", "--no-verify"}};
  for (const auto& update : updates) {
    if (update.lease) call.arguments.push_back(fmt::format("--force-with-lease={}:{}", update.ref, *update.lease));
  }
  call.arguments.emplace_back("target");
  for (const auto& update : updates) call.arguments.push_back(fmt::format("{}:{}", update.target, update.ref));
  return call;
}

PushResult push_once(const Access& access, const RemoteSource& target, const std::vector<RefUpdate>& updates) {
  // Not as a partial clone: git would fetch the whole history of a branch that has moved, only to say that it has.
  Call call = push_call(updates);
  auto result = access.talk(call, {.target = &target});
  if (!result.succeeded() && shows_missing_blob(result.errors)) {
    // The remote's refs did not show git how much it has. Ask it, and let git fetch the rest, which it does in a batch.
    call.config.emplace_back("push.negotiate", "true");
    call.lazy_fetch = true;
    result = access.talk(call, {.origin = &access.origin(), .target = &target});
  }
  if (result.succeeded()) return {};
  if (auto refusal = push_refusal(result.output, result.errors)) return *refusal;
  result.errors += result.output;
  throw_remote_failure("push", result);
}

}  // namespace

bool fetch_commits(const Access& access, const std::vector<Id>& commits) {
  std::ranges::for_each(commits, require_id);
  if (commits.empty() || confirm_history(access, commits)) return true;

  const std::scoped_lock one_at_a_time(access.storage().fetch_mutex());
  Strings absent;
  for (const auto& object : access.look_up(commits)) {
    if (object.type.empty()) absent.push_back(object.id);
  }
  if (!absent.empty() && !access.download(absent, true)) return false;
  if (confirm_history(access, commits)) return true;

  for (const auto& object : access.look_up(commits)) {
    if (object.type != "commit") return false;
  }
  throw Damaged("A commit is here without its history.");
}

std::map<std::string, Id> list_remote_refs(const Access& access, const std::string& prefix) {
  Call call{.arguments = {"ls-remote", "--refs"}};
  // Only these options spare the remote from listing every pull request's ref.
  if (prefix.starts_with("refs/heads/")) call.arguments.emplace_back("--heads");
  if (prefix.starts_with("refs/tags/")) call.arguments.emplace_back("--tags");
  call.arguments.emplace_back("target");
  const auto result = access.talk(call, {.target = &access.origin()});
  if (!result.succeeded()) throw_remote_failure("ls-remote", result);

  std::map<std::string, Id> refs;
  for (const auto line : split_lines(result.output)) {
    const auto columns = split(line, "\t");
    if (columns.size() == 2 && columns[1].starts_with(prefix)) refs.emplace(columns[1], columns[0]);
  }
  return refs;
}

PushResult push_updates(const Access& access, const RemoteSource& target, const std::vector<RefUpdate>& updates) {
  require_valid(updates);
  if (updates.empty()) return {};
  fetch_outgoing_blobs(access, updates, &target == &access.origin());

  auto result = push_once(access, target, updates);
  const auto refused_as = [&](forge::Cause cause) { return result.causes == forge::Causes{cause}; };
  for (int tries = 1; tries < most_undecided_pushes && refused_as(forge::Cause::workflows_undecided); ++tries) {
    result = push_once(access, target, updates);
  }
  const bool only_deletes = std::ranges::all_of(updates, [](const RefUpdate& update) { return update.target.empty(); });
  if (!refused_as(forge::Cause::too_many_refs) || !only_deletes || updates.size() == 1) return result;
  const auto middle = updates.begin() + std::ssize(updates) / 2;
  result = push_updates(access, target, {updates.begin(), middle});
  return result.status == PushStatus::pushed ? push_updates(access, target, {middle, updates.end()}) : result;
}

}  // namespace mergebot::git
