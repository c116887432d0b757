#include "config/freezes.hpp"

#include <cctz/time_zone.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <chrono>
#include <optional>

namespace mergebot::config {
namespace {

std::optional<std::chrono::days> days_after_monday(const std::string& word) {
  const Strings weekdays{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};
  const auto found = std::ranges::find_if(weekdays, [&](const auto& day) { return day.starts_with(lower(word)); });
  if (found == weekdays.end()) return std::nullopt;
  return std::chrono::days(found - weekdays.begin());
}

}  // namespace

WallTime as_wall_time(const yaml::Node& node) {
  static const RE2 weekly(R"(([A-Za-z]{3,9}) +([01]?\d|2[0-3]):([0-5]\d))");
  static const RE2 dated(R"((\d{4})-(\d\d)-(\d\d)(?: +|T)([01]?\d|2[0-3]):([0-5]\d))");
  const auto text = yaml::as_text(node);
  std::string weekday;
  int year = 0;
  unsigned month = 0;
  unsigned day = 0;
  int hour = 0;
  int minute = 0;
  const auto time_of_day = [&] { return std::chrono::hours(hour) + std::chrono::minutes(minute); };
  if (RE2::FullMatch(text, weekly, &weekday, &hour, &minute)) {
    if (const auto days = days_after_monday(weekday)) return {text, true, *days + time_of_day()};
  } else if (RE2::FullMatch(text, dated, &year, &month, &day, &hour, &minute)) {
    const auto date = std::chrono::year(year) / std::chrono::month(month) / std::chrono::day(day);
    if (date.ok()) return {text, false, std::chrono::sys_days(date).time_since_epoch() + time_of_day()};
  }
  yaml::fail(node, fmt::format("{} is neither a time of the week, such as `Fri 16:00`, nor a date and time, such as "
                               "`2027-12-20 00:00`",
                               yaml::shown(text)));
}

std::string as_time_zone(const yaml::Node& node) {
  // cctz would also open a path, and "localtime" differs from host to host.
  static const RE2 form(R"([A-Z][\w+-]*(/[\w+-]+){0,2})");
  auto name = yaml::as_text(node);
  if (cctz::time_zone zone; !RE2::FullMatch(name, form) || !cctz::load_time_zone(name, &zone)) {
    yaml::fail(node,
               fmt::format("{} is not a time zone; write a name such as `Europe/Berlin` or `UTC`", yaml::shown(name)));
  }
  return name;
}

void check_freeze(const FreezeWindow& freeze, const yaml::Node& node) {
  if (freeze.from.weekly != freeze.to.weekly) {
    yaml::fail(node, "`from` and `to` must both be times of the week, or both be dates");
  }
  if (freeze.from.minutes == freeze.to.minutes || (!freeze.from.weekly && freeze.to.minutes < freeze.from.minutes)) {
    yaml::fail(*node.find("to"), "a freeze must end after it begins");
  }
}

}  // namespace mergebot::config
