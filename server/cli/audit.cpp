#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <limits>

#include "base/clock.hpp"
#include "policy/names.hpp"
#include "server/admin.hpp"
#include "server/audit_log.hpp"
#include "server/cli/commands.hpp"

namespace mergebot::cli {
namespace {

/// Other people's text, with nothing left in it that a terminal would obey.
std::string audit_line(const store::AuditEntry& entry, bool with_repository) {
  return one_line(fmt::format("{}  {}{}  {}{}  {}  {}", format_time(entry.time),
                              with_repository ? entry.repository + "  " : "", entry.actor, entry.action,
                              entry.bypass ? " (bypass)" : "", entry.pull == 0 ? "-" : fmt::format("#{}", entry.pull),
                              entry.detail));
}

void print_audit_entry(const Arguments& arguments, const store::AuditEntry& entry) {
  if (arguments.audit.format == "csv") {
    fmt::print("{}", server::audit_csv_row(entry));
  } else if (arguments.audit.format == "jsonl" || arguments.json) {
    fmt::print("{}\n",
               server::describe_audit_entry(entry).dump(-1, ' ', false, server::Json::error_handler_t::replace));
  } else {
    fmt::print("{}\n", audit_line(entry, policy::is_owner(arguments.repository)));
  }
}

}  // namespace

void show_audit(const Arguments& arguments) {
  const auto& options = arguments.audit;
  if (!options.all) {
    if (arguments.repository.empty()) throw InputError("name a repository or an owner, or add --all");
    policy::check_subject_name(arguments.repository);
  }
  auto query = options.query;
  if (options.since) query.since = server::parse_since(*options.since, SystemClock().now());
  store::Store store(existing_database(arguments));
  if (!options.all) print_warning(server::warning_if_unknown(store, arguments.repository));

  if (arguments.json && !options.all && options.format == "text") {
    query.limit = options.limit.value_or(query.limit);
    return fmt::print(
        "{}", server::to_text(describe_audit_page(server::read_audit_page(store, arguments.repository, query))));
  }
  // An export that stopped after a page would pass for the whole.
  const bool is_export = options.all || options.since || options.format != "text";
  int left = options.limit.value_or(is_export ? std::numeric_limits<int>::max() : query.limit);
  if (options.format == "csv") fmt::print("{}", server::audit_csv_header);
  while (left > 0) {
    query.limit = std::min(left, server::max_audit_page);
    const auto page = server::read_audit_page(store, arguments.repository, query);
    for (const auto& entry : page.entries) print_audit_entry(arguments, entry);
    if (!page.more) return;
    left -= query.limit;
    query.before = page.entries.back().id;
  }
  fmt::print(stderr, "For older entries, add --before {}\n", query.before);
}

}  // namespace mergebot::cli
