#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/model/effect.hpp"
#include "gitea/project.hpp"
#include "rest/bodies.hpp"
#include "rest/objects.hpp"

namespace mergebot::gitea {
namespace {

const char* color_of_label(std::string_view name) {
  if (name == merging_label) return "#fbca04";
  if (name == merged_label) return "#6f42c1";
  return name == reverted_label ? "#d73a4a" : "#ededed";
}

}  // namespace

std::vector<Comment> Project::comments_updated_since(Instant since) {
  return list({.path = root_ + "/issues/comments", .query = {{"since", format_time(since)}}, .must_settle = false},
              rest::read_comment_of_any_issue);
}

std::vector<Issue> Project::open_issues(const std::string& label) {
  rest::Listing listing{.path = root_ + "/issues", .query = {{"state", "open"}, {"type", "issues"}}};
  try {
    if (!label.empty()) {
      // Asked for a label that it does not have, in just that spelling, Gitea lists every issue.
      const auto ids = label_ids({label});
      const auto found = ids.find(label);
      if (found == ids.end()) return {};
      if (!contains(label, ",")) listing.query["labels"] = found->first;
    }
    auto issues = list(listing, rest::read_issue);
    std::erase_if(issues,
                  [&](const Issue& each) { return !label.empty() && !includes_ignoring_case(each.labels, label); });
    std::ranges::sort(issues, {}, &Issue::number);
    return issues;
  } catch (const forge::Refused& refusal) {
    if (refusal.cause() != forge::Cause::not_found) throw;
    // A repository whose issues are turned off says the same as one whose issues the bot may not see.
    const auto about = get(root_).document();
    if (!about["has_issues"].flag() || !about["external_tracker"].is_null()) return {};
    throw forge::Refused(forge::Cause::not_allowed,
                         fmt::format("the bot's account needs the right to read issues: {}", refusal.what()));
  }
}

void Project::read_labels_into(LabelIds& ids, const std::string& path) {
  for_each({.path = path + "/labels"},
           [&](json::Value label) { ids.emplace(rest::read_label(label), label["id"].integer()); });
}

/// The repository's labels and, unless all that are `wanted` are among them, its organization's.
Project::LabelIds Project::label_ids(const Strings& wanted) {
  LabelIds ids;
  read_labels_into(ids, root_);
  if (!wanted.empty() && std::ranges::all_of(wanted, [&](const std::string& name) { return ids.contains(name); })) {
    return ids;
  }
  try {
    read_labels_into(ids, "/orgs/" + rest::path_segment(current().owner()));
  } catch (const forge::Refused& refusal) {
    if (refusal.cause() != forge::Cause::not_found) throw;  // the owner is a person
  }
  return ids;
}

Strings Project::labels() { return keys_in(label_ids({})); }

/// Gitea drops a label that does not exist, and says that all is well.
void Project::add_labels(int number, const Strings& names) {
  if (names.empty()) return;
  auto chosen = nlohmann::json::array();
  {
    const std::scoped_lock lock(connection_.label_mutex());
    auto ids = label_ids(names);
    for (const auto& name : names) {
      if (!ids.contains(name)) {
        const auto body = rest::serialise({{"name", name}, {"color", color_of_label(name)}});
        const auto answer = send({.method = "POST", .target = root_ + "/labels", .body = body, .repeatable = false});
        ids[name] = answer.document()["id"].integer();
      }
      chosen.push_back(ids.at(name));
    }
  }
  send({.method = "POST",
        .target = fmt::format("{}/issues/{}/labels", root_, number),
        .body = rest::serialise({{"labels", chosen}})})
      .require_ok();
}

void Project::remove_label(int number, const std::string& name) {
  const auto path = fmt::format("{}/issues/{}/labels", root_, number);
  const auto present = get(path).document();
  for (const auto& label : present.root().items()) {
    if (!equals_ignoring_case(rest::read_label(label), name)) continue;
    send({.method = "DELETE", .target = fmt::format("{}/{}", path, label["id"].integer())}).require_ok();
  }
}

}  // namespace mergebot::gitea
