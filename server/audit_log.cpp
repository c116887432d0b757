#include "server/audit_log.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "policy/names.hpp"
#include "store/repos.hpp"

namespace mergebot::server {
namespace {

/// Where the comma is the decimal mark, a spreadsheet starts a new cell at each semicolon, whatever the quotes.
std::string csv_text_cell(std::string_view text) {
  const std::string line = one_line(text);
  Strings parts;
  for (const auto part : split(line, ";")) {
    const auto first = part.find_first_not_of(" \"");
    const bool is_formula = first != std::string_view::npos && contains("=+-@", part.substr(first, 1));
    parts.push_back(fmt::format("{}{}", is_formula ? "'" : "", replace_all(part, "\"", "\"\"")));
  }
  return fmt::format("\"{}\"", join(parts, ";"));
}

}  // namespace

AuditPage read_audit_page(store::Store& store, const std::string& subject, store::AuditQuery query) {
  if (query.limit < 1 || query.limit > max_audit_page) {
    throw InputError(fmt::format("`limit` must be from 1 to {}", max_audit_page));
  }
  ++query.limit;  // to learn whether another page follows
  AuditPage page{store.read([&](store::Db& db) {
    if (policy::is_owner(subject)) return store::audit_entries_under(db, subject, query);
    const auto repo = store::repo_named(db, subject);
    return repo ? store::audit_entries(db, repo->id, query) : std::vector<store::AuditEntry>{};
  })};
  page.more = std::ssize(page.entries) == query.limit;
  if (page.more) page.entries.pop_back();
  return page;
}

Instant parse_since(std::string_view text, Instant now) {
  if (const auto age = parse_duration(text)) return now - *age;
  const std::string given(trim(text));
  for (const char* rest : {"", "Z", "T00:00:00Z"}) {
    if (const auto time = parse_time(given + rest)) return *time;
  }
  throw InputError("`since` must be a date (2027-01-31), a time (2027-01-31T09:30:00Z) or an age (30d)");
}

Json describe_audit_entry(const store::AuditEntry& entry) {
  return {{"id", entry.id},         {"time", format_time(entry.time)}, {"repository", entry.repository},
          {"actor", entry.actor},   {"action", entry.action},          {"pull", or_null(entry.pull)},
          {"bypass", entry.bypass}, {"detail", entry.detail}};
}

Json describe_audit_page(const AuditPage& page) {
  return {{"entries", mapped(page.entries, describe_audit_entry)},
          {"next", page.more ? Json(page.entries.back().id) : Json()}};
}

std::string audit_csv_row(const store::AuditEntry& entry) {
  return fmt::format("{},{},{},{},{},{},{},{}\r\n", entry.id, format_time(entry.time), csv_text_cell(entry.repository),
                     csv_text_cell(entry.actor), entry.action, entry.pull != 0 ? std::to_string(entry.pull) : "",
                     entry.bypass, csv_text_cell(entry.detail));
}

}  // namespace mergebot::server
