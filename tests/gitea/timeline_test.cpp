#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "gitea/gitea.hpp"
#include "gitea/readers.hpp"
#include "http/url.hpp"
#include "support/manual_clock.hpp"

namespace mergebot::gitea {
namespace {

/// A timeline of 160 retargets, but for the second page, whose inline comments are left out.
class LongTimeline final : public http::Client {
 public:
  explicit LongTimeline(bool whole_by_default) : whole_by_default_(whole_by_default) {}

  http::Response send(const http::Request& request, const http::SendOptions& /*options*/) override {
    const auto asked = http::parse_target(http::parse_url(request.target).value().target).value().query["page"];
    const int page = asked.empty() ? 1 : std::stoi(asked);
    Strings entries;
    for (int id = 0; id < 160; ++id) {
      const int its_page = id / 50 + 1;
      if (its_page == 2 || (its_page != page && !(asked.empty() && whole_by_default_))) continue;
      entries.push_back(fmt::format(R"({{"id": {0}, "type": "change_target_branch", "old_ref": "{0}",
                                        "user": {{"login": "ana"}}, "created_at": "2026-01-01T10:00:00Z"}})",
                                    id));
    }
    return {.body = entries.empty() ? "null" : "[" + join(entries, ",") + "]"};
  }
  void shut_down() override {}

 private:
  bool whole_by_default_;
};

}  // namespace

TEST_CASE("a timeline is read whole, whether or not the server pages it by default") {
  LongTimeline server(GENERATE(true, false));
  testing::ManualClock clock;
  const auto forge = connect({.url = "https://forge.test", .token = "token"}, server, clock);

  const auto timeline = forge->project({.name = "acme/widgets"}, forge::Urgency::normal)->timeline(1);

  REQUIRE(timeline.size() == 110);
  CHECK(timeline.back().subject == "159");
}

TEST_CASE("a review is dated when it was submitted, not when it was begun or dismissed") {
  const bool dismissed = GENERATE(false, true);
  const rest::json::Document listed(
      fmt::format(R"({{"id": 1, "state": "APPROVED", "user": {{"login": "ana"}}, "dismissed": {},
                       "submitted_at": "2026-01-01T10:00:00Z", "updated_at": "2026-01-02T09:00:00Z"}})",
                  dismissed));
  CHECK(format_time(read_review(listed.root()).value().submitted_at) ==
        (dismissed ? "2026-01-01T10:00:00Z" : "2026-01-02T09:00:00Z"));
}

}  // namespace mergebot::gitea
