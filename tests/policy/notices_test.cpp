#include "core/notices/notices.hpp"

#include <catch2/catch.hpp>

#include "config/documents.hpp"

namespace mergebot {
namespace {

TEST_CASE("an entry goes once to each channel that asks for its kind") {
  const auto settings = config::parse_settings(
      "notify: {a: [bypass, revert], b: [revert], c: [trunk_red], d: [trunk_green, queue_held]}");
  const auto [action, bypass, channels] = GENERATE(table<std::string, bool, std::string>({
      {"merged", false, ""},
      {"command", false, ""},
      {"merged", true, "a"},
      {"landed_outside", true, "a"},
      {"reverted", false, "a b"},
      {"reverted", true, "a b"},
      {"trunk_red", false, "c"},
      {"trunk_green", false, "d"},
      {"queue_held", false, "d"},
  }));
  const Audit entry{.action = action, .bypass = bypass};
  CHECK(join(channels_for(entry, settings), " ") == channels);
  CHECK(is_newsworthy(entry) == !channels.empty());
}

TEST_CASE("other people's text pings nobody") {
  CHECK(notice_text({"ana", "force_merged", "reason: <@U1>\n&lt;!here>"},
                    {"acme/widgets", 7, "<!channel> @everyone", "https://example.org/7"}) ==
        "Merged by force: acme/widgets#7 \"&lt;!channel&gt; @\u200Beveryone\", by ana\n"
        "reason: &lt;@\u200BU1&gt; &amp;lt;!here&gt;\nhttps://example.org/7");
}

}  // namespace
}  // namespace mergebot
