#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/json.hpp"
#include "store/audit.hpp"
#include "store/store.hpp"

/// The audit log as the admin API and the command line give it. Bad input throws InputError.
namespace mergebot::server {

constexpr int max_audit_page = 1000;

struct AuditPage {
  std::vector<store::AuditEntry> entries;  // newest first
  bool more = false;
};

/// `subject` is "owner/name", an owner with its repositories, or empty for everything.
[[nodiscard]] AuditPage read_audit_page(store::Store& store, const std::string& subject, store::AuditQuery query);

/// A date (in UTC), an RFC 3339 time, or a duration before `now`.
[[nodiscard]] Instant parse_since(std::string_view text, Instant now);

[[nodiscard]] Json describe_audit_entry(const store::AuditEntry& entry);
/// {"entries": [...], "next": the next page's `before`, or null}.
[[nodiscard]] Json describe_audit_page(const AuditPage& page);

/// Excel takes a file for UTF-8 only if it has a BOM.
constexpr std::string_view audit_csv_header = "\xEF\xBB\xBFid,time,repository,actor,action,pull,bypass,detail\r\n";
/// One line, in which a spreadsheet finds no formula.
[[nodiscard]] std::string audit_csv_row(const store::AuditEntry& entry);

}  // namespace mergebot::server
