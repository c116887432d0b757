#include "server/web/editor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "base/markdown.hpp"
#include "server/secrets.hpp"
#include "server/web/diff.hpp"
#include "server/web/wording.hpp"
#include "store/activity.hpp"

namespace mergebot::server::web {
namespace {

constexpr std::size_t most_verdict_changes_listed = 100;
constexpr std::size_t most_unknown_names_listed = 20;
/// built_in_rules(), as a start for the first edit.
constexpr const char* default_rules_text = "- name: Default\n  patterns: [\"*\"]\n  approved_by: [\"role:write\"]\n";

std::string summary_of(const engine::Preview& review) {
  if (!review.changes.empty()) return counted(std::ssize(review.changes), "open PR") + " would change verdict.";
  if (!review.unqueued.empty()) return counted(std::ssize(review.unqueued), "PR") + " would leave the queue.";
  if (review.unjudged == 0) return "No open PR would change verdict.";
  return review.judged == 0 ? "No open PR could be judged just now, so the effect is unknown."
                            : fmt::format("The verdicts of {} would stay; the rest could not be judged.",
                                          counted(review.judged, "open PR"));
}

List warnings_of(const engine::Preview& review) {
  List warnings;
  const auto warn = [&](std::string_view lead, const Strings& names, const std::string& listed) {
    if (!names.empty()) warnings.emplace_back(from_markdown(fmt::format("{}: {}.", lead, listed)));
  };
  Strings pulls;
  for (const int pull : review.unqueued) pulls.push_back(fmt::format("#{}", pull));
  warn("Without the queue, these PRs in it **land at once** unless something blocks them, not tested together", pulls,
       join(pulls, ", "));
  warn("No recent commit has had such a check, and PRs would wait for it", review.unknown_checks,
       markdown::code_list(review.unknown_checks, most_unknown_names_listed));
  warn("The repository has no such label", review.unknown_labels,
       markdown::code_list(review.unknown_labels, most_unknown_names_listed));
  return warnings;
}

}  // namespace

store::Document current_version(const RepoVisit& at, store::DocumentKind kind) {
  return at.read([&](store::Db& db) { return store::latest_document(db, at.repo.id, kind); });
}

store::Document version_numbered(const RepoVisit& at, store::DocumentKind kind, std::string_view text) {
  const auto number = number_in(text);
  if (number == 0) return {};
  auto found = at.read(
      [&](store::Db& db) { return store::document(db, at.repo.id, kind, static_cast<int>(number.value_or(-1))); });
  if (!found) throw HttpError(404, fmt::format("The {} have no such version.", name_of(kind)));
  return std::move(*found);
}

std::string editor_path(const RepoVisit& at, store::DocumentKind kind) {
  return fmt::format("{}/{}", at.path(), name_of(kind));
}

std::string text_of_version(const RepoVisit& at, store::DocumentKind kind, const store::Document& document) {
  if (kind != store::DocumentKind::rules || document.source != store::from_defaults) return document.text;
  const auto inherited = at.read([&](store::Db& db) { return policy::layers_of(db, at.repo).owner.rules.text; });
  return inherited.empty() ? default_rules_text : inherited;
}

std::string review_mark(const EditorView& view) {
  return digest_of(fmt::format("{} {} {}", view.current.version, view.unsetting, view.text));
}

Value describe_review(const RepoVisit& at, const EditorView& view) {
  if (!view.review) return false;
  auto changes = view.review->changes;
  changes.resize(std::min(changes.size(), most_verdict_changes_listed));
  const auto describe = [&](const engine::VerdictChange& change) {
    const auto& blockers = (change.after.blockers.empty() ? change.before : change.after).blockers;
    const std::string title = at.read([&](store::Db& db) { return store::pull_title(db, at.repo.id, change.pull); });
    return Object{{"pull", at.pull(change.pull, title)},
                  {"before", readiness_badge(change.before.readiness())},
                  {"after", readiness_badge(change.after.readiness())},
                  {"why", from_markdown((change.after.blockers.empty() ? "No longer: " : "") + blockers.at(0).cause)}};
  };
  return Object{{"mark", review_mark(view)},
                {"diff", describe_diff(text_of_version(at, view.kind, view.current), view.text)},
                {"summary", summary_of(*view.review)},
                {"warnings", warnings_of(*view.review)},
                {"judged", counted(view.review->judged, "open PR")},
                {"unjudged", view.review->unjudged == 0 ? Value(false) : Value(view.review->unjudged)},
                {"changes", list_of(changes, describe)}};
}

}  // namespace mergebot::server::web
