#include "rest/pagination.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/side_by_side.hpp"

namespace mergebot::rest {
namespace {

constexpr std::size_t most_pages = 1000;
constexpr std::size_t most_pages_guessed = 16;
constexpr int most_readings = 4;

struct Page {
  std::shared_ptr<const std::string> body;
  std::vector<std::int64_t> ids;
  std::optional<std::int64_t> total;
  std::string next;      // the Link header's, if any
  std::size_t last = 0;  // the number of the last page, if known
  std::size_t length = 0;
  bool has_more = false;
};

/// From a header such as `<url>; rel="next", <url>; rel="last"`.
std::string link_with_relation(std::string_view header, std::string_view relation) {
  for (const auto link : split(header, "<")) {
    const auto end = link.find('>');
    if (end != std::string_view::npos && contains(link.substr(end), fmt::format("rel=\"{}\"", relation))) {
      return std::string(link.substr(0, end));
    }
  }
  return {};
}

std::size_t page_number_in(const std::string& link) {
  const auto url = http::parse_url(link);
  auto target = url ? http::parse_target(url->target) : std::nullopt;
  std::size_t number = 0;
  if (target) {
    const auto& text = target->query["page"];
    std::from_chars(text.data(), text.data() + text.size(), number);
  }
  return number;
}

std::vector<json::Value> items_on(const json::Document& page, const Listing& listing) {
  const auto list = listing.key.empty() ? page.root() : page[listing.key];
  if (list.is_null() && !listing.key.empty() && page["total_count"].integer_or(-1) == 0) return {};
  return list.items();
}

Page read_page(const Answer& answer, const Listing& listing, const Dialect& dialect, std::size_t number,
               std::size_t first_length) {
  const auto document = answer.document();
  const auto items = items_on(document, listing);
  const auto links = http::header(answer.headers, "Link");
  Page page{.body = answer.body,
            .next = link_with_relation(links, "next"),
            .last = page_number_in(link_with_relation(links, "last")),
            .length = items.size()};
  for (const auto& item : items) {
    if (!item["id"].is_null()) page.ids.push_back(item["id"].integer());
  }
  if (!listing.key.empty() && !document["total_count"].is_null()) page.total = document["total_count"].integer();
  // An ETag covers only the body, so a full page can be unchanged although it is no longer the last.
  const bool may_go_on = page.total ? std::cmp_greater(*page.total, number * dialect.page_size) : answer.unchanged;
  page.has_more = !page.next.empty() || (items.size() >= dialect.page_size && may_go_on);
  if (!dialect.total_header.empty()) {
    if (!page.total) page.total = answer.number_header(dialect.total_header);
    // No page holds less than the first one shows, and some lists send no Link.
    const auto stride = std::max<std::size_t>(number == 1 ? page.length : first_length, 1);
    page.has_more = !page.next.empty() || std::cmp_greater(page.total.value_or(0), number * stride);
  }
  if (listing.is_past_end && std::ranges::any_of(items, std::cref(listing.is_past_end))) page.has_more = false;
  return page;
}

/// The first page, and those that are expected to follow it and do.
std::vector<Page> read_first_pages(const Listing& listing, const Dialect& dialect, const Fetch& fetch) {
  const auto guess = (listing.expected + dialect.page_size - 1) / dialect.page_size;
  std::vector<Answer> answers(std::clamp<std::size_t>(guess, 1, most_pages_guessed));
  std::vector<std::function<void()>> jobs;
  for (std::size_t at = 0; at < answers.size(); ++at)
    jobs.emplace_back([&, at] { answers[at] = fetch(page_target(listing, dialect, at + 1)); });
  side_by_side(jobs);
  std::vector<Page> pages{read_page(answers.front(), listing, dialect, 1, 0)};
  while (pages.size() < answers.size() && pages.back().has_more)
    pages.push_back(read_page(answers[pages.size()], listing, dialect, pages.size() + 1, pages.front().length));
  return pages;
}

std::vector<Page> read_pages(const Listing& listing, const Pipeline& api, const Fetch& fetch) {
  const auto& dialect = api.dialect();
  auto pages = read_first_pages(listing, dialect, fetch);
  const auto first_length = pages.front().length;
  while (pages.back().has_more && !listing.first_page_only) {
    const auto known = pages.size();
    const auto next = pages.back().next;
    const auto wanted = std::max(known + 1, listing.is_past_end ? 0 : pages.back().last);
    if (wanted > most_pages) {
      throw TransientError(fmt::format("{}'s list {} has over {} pages", dialect.name, listing.path, most_pages));
    }
    // Only Link knows a cursor. If it leads to another origin, the page's number has to do.
    const bool follow_link = wanted == known + 1 && same_origin(next, api.api_url());
    pages.resize(wanted);
    std::vector<std::function<void()>> jobs;
    for (auto number = known + 1; number <= wanted; ++number) {
      jobs.emplace_back([&, number] {
        pages[number - 1] = read_page(fetch(follow_link ? next : page_target(listing, dialect, number)), listing,
                                      dialect, number, first_length);
      });
    }
    side_by_side(jobs);
  }
  return pages;
}

std::vector<Page> read_settled_pages(const Listing& listing, const Pipeline& api, const Fetch& fetch) {
  std::optional<std::set<std::int64_t>> previous;
  for (int reading = 0; reading < most_readings; ++reading) {
    auto pages = read_pages(listing, api, fetch);
    if (pages.size() == 1 || !listing.must_settle) return pages;
    std::set<std::int64_t> ids;
    for (const auto& page : pages) ids.insert(page.ids.begin(), page.ids.end());
    const auto total = pages.front().total;
    const bool same_total = std::ranges::all_of(pages, [&](const Page& page) { return page.total == total; });
    if ((same_total && total == std::ssize(ids)) || ids == previous) return pages;
    previous = std::move(ids);
  }
  throw TransientError(
      fmt::format("{}'s list {} kept changing while its pages were read", api.dialect().name, listing.path));
}

}  // namespace

std::string page_target(const Listing& listing, const Dialect& dialect, std::size_t number) {
  auto target = fmt::format("{}?{}={}", listing.path, dialect.page_size_parameter, dialect.page_size);
  for (const auto& [name, value] : listing.query) target += fmt::format("&{}={}", name, http::percent_encode(value));
  return number == 1 ? target : fmt::format("{}&page={}", target, number);
}

std::function<bool(json::Value)> after_the_first(int most) {
  return [most, taken = std::set<std::int64_t>()](json::Value item) mutable {
    const auto number = item["number"].integer();
    if (std::ssize(taken) < most) taken.insert(number);
    return !taken.contains(number);
  };
}

void for_each_item(const Listing& listing, const Pipeline& api, const Fetch& fetch,
                   const std::function<void(json::Value)>& visit) {
  std::set<std::int64_t> seen;
  for (const auto& page : read_settled_pages(listing, api, fetch)) {
    // Parsing again is cheap, and a parsed page takes several times the memory.
    const json::Document document(*page.body);
    for (const auto& item : items_on(document, listing)) {
      if (listing.is_past_end && listing.is_past_end(item)) return;
      if (item["id"].is_null() || seen.insert(item["id"].integer()).second) visit(item);
    }
  }
}

}  // namespace mergebot::rest
