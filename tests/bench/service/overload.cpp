#include <deque>
#include <future>

#include "bench/service/check_events.hpp"
#include "bench/service/connection.hpp"
#include "bench/service/measures.hpp"
#include "bench/service/parts.hpp"

namespace mergebot::bench {
namespace {

/// 0 if the server hung up.
int status_for(int port, const std::string& start, const std::string& rest) {
  Connection connection(port);
  static_cast<void>(connection.send(start, rest));  // A refusal can come before the body is sent.
  for (;;) {
    if (const auto status = connection.receive()) return *status;
  }
}

}  // namespace

void measure_overload(const Programs& programs) {
  constexpr std::size_t stalled_count = 300;
  constexpr std::size_t upload_count = 64;
  constexpr std::size_t upload_bytes = 25'000'000;
  Rig rig(programs.mergebot);
  const std::vector merges{Rig::ask_to_merge(rig.add_repository("acme/widgets"))};
  rig.settle();
  const Receiver bot{port_of(rig.bot().url()), "/webhook", rig.bot().webhook_secret()};
  CheckEvents events(rig.github());

  std::deque<Connection> stalled;
  while (stalled.size() < stalled_count) {
    require(stalled.emplace_back(bot.port).send("POST /webhook HTTP/1.1\r\nContent-Le"), "the bot listens");
  }

  Payload huge = events.next(merges, 1).front();
  std::string padding = R"("padding":[)";
  while (padding.size() < upload_bytes) padding += R"({"path":"src/some/file.cpp","additions":12},)";
  huge.rest = std::make_shared<const std::string>(padding + "0]," + *huge.rest);
  const std::string start = signed_start(bot, huge);
  std::vector<std::future<int>> uploads;
  while (uploads.size() < upload_count) {
    uploads.push_back(std::async(std::launch::async, [&] { return status_for(bot.port, start, *huge.rest); }));
  }

  double slowest = 0;
  for (const auto& payload : events.next(merges, 100)) {
    const Stopwatch taken;
    require(status_for(bot.port, signed_start(bot, payload), *payload.rest) == 202, "ordinary deliveries are taken");
    slowest = std::max(slowest, taken.seconds());
  }
  int accepted = 0;
  for (auto& upload : uploads) accepted += upload.get() == 202 ? 1 : 0;
  print_figure("large bodies accepted (the others are refused)", accepted, "");
  print_figure("slowest of 200 ordinary deliveries meanwhile", 1000 * slowest, "ms");
  print_figure("peak memory", peak_megabytes(rig.bot().pid()), "MB");
}

}  // namespace mergebot::bench
