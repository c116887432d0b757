#include <fmt/core.h>

#include "server/web/pages.hpp"
#include "server/web/wording.hpp"
#include "store/activity.hpp"

namespace mergebot::server::web {
namespace {

constexpr int entries_on_a_page = 50;

store::AuditFilter audit_filter_of(const Visit& visit) {
  const auto given = [&](const char* name) { return std::string(trim(visit.query(name))); };
  const auto number = [&](const char* name, std::int64_t most) {
    const std::string digits = replace_all(given(name), "#", "");
    const auto value = digits.empty() ? 0 : number_in(digits, most);
    if (!value) throw HttpError(400, fmt::format("The filter \"{}\" must be a number.", name));
    return *value;
  };
  return {replace_all(given("actor"), "@", ""),
          given("action"),
          static_cast<int>(number("pull", INT32_MAX)),
          given("words"),
          number("before", INT64_MAX),
          !given("bypasses").empty()};
}

/// Empty unless the entry is of an edit.
std::string path_of_version(const RepoVisit& at, const store::AuditEntry& entry) {
  const auto words = split(std::string_view(entry.detail).substr(0, entry.detail.find(':')), " ");
  if (!entry.action.ends_with("_edited") || !number_in(words.back())) return "";
  return fmt::format("{}/{}/versions/{}", at.path(), replace_all(entry.action, "_edited", ""), words.back());
}

}  // namespace

http::Response audit_log_page(const RepoVisit& at) {
  const auto filter = audit_filter_of(at.visit);
  auto entries =
      at.read([&](store::Db& db) { return store::filtered_audit(db, at.repo.id, filter, entries_on_a_page + 1); });
  const bool more = std::ssize(entries) > entries_on_a_page;
  if (more) entries.pop_back();
  const std::string pull = filter.pull == 0 ? "" : std::to_string(filter.pull);
  const std::string query = fmt::format("?actor={}&action={}&pull={}&words={}{}", http::percent_encode(filter.actor),
                                        http::percent_encode(filter.action), pull, http::percent_encode(filter.words),
                                        filter.bypasses ? "&bypasses=1" : "");
  const auto option = [&](const std::string& action) {
    return Object{{"value", action}, {"label", in_words(action)}, {"selected", action == filter.action}};
  };
  const auto row = [&](const store::AuditEntry& entry) {
    Object values = describe_entry(entry, at.now);
    values.push_back({"pull", at.pull(entry.pull)});
    values.push_back({"version_path", path_of_version(at, entry)});
    return values;
  };
  const Strings actions = at.read([&](store::Db& db) { return store::audited_actions(db, at.repo.id); });
  return at.render("/audit", {.name = "audit",
                              .title = "Audit log",
                              .values = {{"filter", Object{{"actor", filter.actor},
                                                           {"pull", pull},
                                                           {"words", filter.words},
                                                           {"bypasses", filter.bypasses}}},
                                         {"actions", list_of(actions, option)},
                                         {"entries", list_of(entries, row)},
                                         {"newest", filter.before == 0 ? "" : query},
                                         {"older", more ? fmt::format("{}&before={}", query, entries.back().id) : ""}},
                              .live = filter.before == 0});
}

}  // namespace mergebot::server::web
