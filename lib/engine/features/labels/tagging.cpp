#include "engine/features/labels/tagging.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/markdown.hpp"
#include "core/gate/label_requirements.hpp"
#include "engine/repo/outbox.hpp"
#include "store/labels.hpp"

namespace mergebot::engine {
namespace {

constexpr std::string_view tag_ref_prefix = "refs/tags/";
constexpr std::string_view tag_in_doubt = "?";

/// Workflows on tags run with the repository's secrets.
bool head_is_vetted(const FactPorts& ports, const Pull& pull) {
  const auto is_writer = [&](const std::string& login) {
    return !ports.repo.is_bot(login) && ports.members.role_of(login) >= Role::write;
  };
  // The bot's own PRs hold only what has landed.
  if (ports.repo.is_bot(pull.author) || is_writer(pull.author)) return true;
  const auto labellings = ports.repo.query(store::labellings_of, pull.number, pull.head);
  const auto reviews = ports.pulls.reviews(pull.number);
  return std::ranges::any_of(vouchers_for(pull.head, reviews, labellings, ports.repo.settings().labels.ci_tags),
                             is_writer);
}

/// Those that the bot made, and any that another tool left under the same names.
TagTargets existing_ci_tags(const FactPorts& ports, int pull, const TagTargets& recorded) {
  TagTargets tags;
  for (const auto& [ref, target] : ports.mirror.remote_refs(std::string(tag_ref_prefix))) {
    const auto name = ref.substr(tag_ref_prefix.size());
    if (recorded.contains(name) || is_ci_tag_of(name, pull, ports.repo.settings().labels.ci_tags)) {
      tags[name] = target;
    }
  }
  return tags;
}

/// Says in Markdown why it could not be done. One tag a push: GitHub starts no workflows for more than three at once.
std::optional<std::string> move_ci_tag(const FactPorts& ports, const std::string& name, const Sha& from,
                                       const Sha& to) {
  if (!git::valid_ref_name(name)) return "git does not allow that name. An admin can rename the label.";
  if (!to.empty() && !ports.mirror.fetch({to})) throw TransientError("the PR's head cannot be fetched yet");
  const auto result = ports.mirror.push({{std::string(tag_ref_prefix) + name, to, from}});
  if (result.status == git::PushStatus::moved) throw TransientError("somebody else moved a CI tag");
  if (result.status == git::PushStatus::pushed) return std::nullopt;
  return fmt::format("The push was answered with {}. An admin can {}.", markdown::code(result.reason, 1000),
                     result.status == git::PushStatus::needs_workflows
                         ? "give the bot the permission \"Workflows: write\""
                         : "check that no rule keeps the bot from writing such tags");
}

Strings move_ci_tags(const FactPorts& ports, TagTargets existing, TagTargets wanted) {
  for (const auto& [name, target] : existing) wanted.try_emplace(name);
  Strings failures;
  for (const auto& [name, target] : wanted) {
    if (existing[name] == target) continue;
    if (const auto why = move_ci_tag(ports, name, existing[name], target)) {
      failures.push_back(
          fmt::format("- {} was not {}: {}", markdown::code(name), target.empty() ? "deleted" : "set", *why));
    }
  }
  return failures;
}

}  // namespace

bool minds_ci_tags(const FactPorts& ports, int pull) {
  return !ports.repo.settings().labels.ci_tags.empty() || !ports.repo.query(store::ci_tags_of, pull).empty();
}

CiTags keep_ci_tags(const FactPorts& ports, const Pull& pull) {
  const auto& patterns = ports.repo.settings().labels.ci_tags;
  const bool asked = pull.open && !labels_matching(patterns, pull.labels).empty();
  const bool vetted = asked && head_is_vetted(ports, pull);
  const auto state = asked && !vetted ? CiTags::await_vetting : CiTags::in_step;
  const auto wanted = wanted_ci_tags(pull, patterns, vetted);
  auto recorded = ports.repo.query(store::ci_tags_of, pull.number);
  if (wanted == recorded) return state;

  recorded.insert(wanted.begin(), wanted.end());
  for (auto& [name, target] : recorded) target = tag_in_doubt;
  ports.repo.write([&](const Transaction& tx) { store::save_ci_tags(tx.db, tx.repo, pull.number, recorded); });
  const auto failures = move_ci_tags(ports, existing_ci_tags(ports, pull.number, recorded), wanted);
  ports.repo.write([&](const Transaction& tx) {
    // What was refused is not tried again, or reported again, until something else is wanted.
    store::save_ci_tags(tx.db, tx.repo, pull.number, wanted);
    if (failures.empty()) return;
    emit(tx, pull.number,
         {PostComment{fmt::format("### CI tags failed\n\n{}\n\nTo try again, take the label off and put it back.",
                                  join(failures, "\n"))}});
  });
  return state;
}

}  // namespace mergebot::engine
