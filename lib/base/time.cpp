#include "base/time.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <ctime>

#include "base/text.hpp"

namespace mergebot {
namespace {

using namespace std::chrono_literals;

struct DurationUnit {
  std::string_view suffix;
  Duration length;
};
constexpr std::array<DurationUnit, 5> duration_units{{{"d", 24h}, {"h", 1h}, {"m", 1min}, {"s", 1s}, {"ms", 1ms}}};
constexpr Duration longest_duration = 3650 * 24h;

}  // namespace

std::string format_time(Instant time) {
  const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday,
                     parts.tm_hour, parts.tm_min, parts.tm_sec);
}

std::optional<Instant> parse_time(std::string_view text) {
  const std::string terminated(text);
  std::tm parts{};
  const char* rest = strptime(terminated.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  if (rest == nullptr) return std::nullopt;
  if (*rest == '.') {
    for (++rest; *rest >= '0' && *rest <= '9';) ++rest;
  }
  std::tm zone{};
  rest = strptime(rest, "%z", &zone);
  if (rest == nullptr || *rest != '\0') return std::nullopt;
  return Instant(std::chrono::seconds(timegm(&parts) - zone.tm_gmtoff));
}

std::string format_duration(Duration duration) {
  for (const auto& unit : duration_units) {
    if (duration != Duration::zero() && duration % unit.length == Duration::zero()) {
      return fmt::format("{}{}", duration / unit.length, unit.suffix);
    }
  }
  return "0s";
}

std::optional<Duration> parse_duration(std::string_view text) {
  text = trim(text);
  double count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count, std::chars_format::fixed);
  if (error != std::errc{} || !std::isfinite(count) || count < 0) return std::nullopt;
  const auto suffix = trim(text.substr(end - text.data()));
  for (const auto& unit : duration_units) {
    const double milliseconds = count * static_cast<double>(unit.length.count());
    if (suffix == unit.suffix && milliseconds <= static_cast<double>(longest_duration.count())) {
      return Duration(std::llround(milliseconds));
    }
  }
  return std::nullopt;
}

}  // namespace mergebot
