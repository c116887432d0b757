#include "rest/answer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <ctime>

#include "forge/forge.hpp"

namespace mergebot::rest {
namespace {

constexpr std::size_t longest_reasons = 1000;
constexpr std::chrono::seconds longest_retry_after = std::chrono::hours(2);

std::string describe_error(json::Value error) {
  if (error.is_string()) return error.string();
  if (!error["message"].is_null()) return error["message"].string();
  return fmt::format("{} {}: {}", error["resource"].string_or(""), error["field"].string_or(""),
                     error["code"].string_or("invalid"));
}

std::optional<Instant> parse_http_date(std::string_view text) {
  std::tm parts{};
  if (strptime(std::string(text).c_str(), "%a, %d %b %Y %H:%M:%S GMT", &parts) == nullptr) return std::nullopt;
  return Instant(std::chrono::seconds(timegm(&parts)));
}

bool is_about_one_pull(std::string_view request) {
  const auto parts = split(request, "/");
  return std::ranges::adjacent_find(parts, [](std::string_view kind, std::string_view number) {
           return (kind == "pulls" || kind == "issues") && number.find_first_not_of("0123456789") == std::string::npos;
         }) != parts.end();
}

forge::Cause cause_by_status(const Answer& answer) {
  switch (answer.status) {
    case 401:
    case 403: return forge::Cause::not_allowed;
    case 404:
    case 410: return forge::Cause::not_found;
    case 405: return forge::Cause::not_mergeable;
    case 409: return forge::Cause::head_moved;
    default: return forge::Cause::other;
  }
}

}  // namespace

void Answer::require_ok() const {
  if (ok()) return;
  auto causes = status == 404 ? forge::Causes() : forge::causes_in(reasons());
  if (causes.empty()) causes.push_back(cause_by_status(*this));
  if (status == 404 && is_about_one_pull(request)) causes.push_back(forge::Cause::pull_unknown);
  throw forge::Refused(std::move(causes), describe());
}

json::Document Answer::document() const {
  require_ok();
  return json::Document(*body);
}

std::string Answer::reasons() const {
  Strings parts;
  try {
    const json::Document error(*body);
    if (error["message"].is_string()) parts.push_back(error["message"].string());
    if (error["errors"].is_string()) parts.push_back(error["errors"].string());
    if (error["errors"].is_array()) {
      for (const auto& item : error["errors"].items()) parts.emplace_back(trim(describe_error(item)));
    }
  } catch (const json::Malformed&) {
    // A proxy's page says nothing that the status does not.
  }
  const auto permissions = http::header(headers, "X-Accepted-GitHub-Permissions");
  if (status == 403 && !permissions.empty()) parts.push_back(fmt::format("this needs the permission {}", permissions));
  return one_line(shorten(join(parts, "; "), longest_reasons));
}

std::string Answer::describe() const {
  const auto why = reasons();
  return fmt::format("{}{}{} answered {} to {}{}", why, why.empty() ? "" : " (", forge, status, request,
                     why.empty() ? "" : ")");
}

std::optional<std::int64_t> Answer::number_header(std::string_view name) const {
  const auto text = trim(http::header(headers, name));
  std::uint32_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc{}) return std::nullopt;
  return number;
}

std::optional<Instant> Answer::retry_after(Instant now) const {
  const auto seconds = number_header("Retry-After");
  if (!seconds) return std::nullopt;
  return now + std::clamp(std::chrono::seconds(*seconds), std::chrono::seconds(1), longest_retry_after);
}

Instant Answer::on_our_clock(Instant theirs, Instant now) const {
  return now + (theirs - parse_http_date(http::header(headers, "Date")).value_or(now));
}

}  // namespace mergebot::rest
